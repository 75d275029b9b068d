package dev.pratique.image;

import static dev.pratique.testing.TestServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.net.httpserver.HttpExchange;
import dev.pratique.Deadline;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against servers that follow the distribution specification, or fail to. */
class HttpRegistryTest {
  private static final String MANIFEST = "/v2/team/app/manifests/v1";
  private static final String DIGEST = "sha256:" + "a".repeat(64);
  private static final String JSON = "application/vnd.oci.image.index.v1+json";
  private static final Credentials LOGIN = Credentials.password("robot", "s3cret");
  private static final String BASIC = "Basic cm9ib3Q6czNjcmV0";

  private TestServer server;
  private TestServer other;
  private HttpRegistry.Builder builder;
  private HttpRegistry client;

  @BeforeEach
  void start() throws Exception {
    TestCertificates.Holder certificate = TestCertificates.server();
    server = new TestServer(certificate.keys().getPrivate(), certificate.certificate());
    other = new TestServer(certificate.keys().getPrivate(), certificate.certificate());
    builder = HttpRegistry.builder().trust(certificate.pem());
    client = builder.build();
  }

  @AfterEach
  void stop() {
    server.close();
    other.close();
  }

  private RegistryRequest manifest() {
    return manifest(server, Duration.ofSeconds(20));
  }

  private static RegistryRequest manifest(TestServer at, Duration time) {
    return RegistryRequest.of(
        RegistryRequest.Kind.MANIFEST, at.host(), "team/app", "v1", Deadline.after(time));
  }

  private RegistryReply referrers() {
    return client.fetch(
        RegistryRequest.of(
            RegistryRequest.Kind.REFERRERS,
            server.host(),
            "app",
            DIGEST,
            Deadline.after(Duration.ofSeconds(20))));
  }

  private static String text(RegistryReply reply) {
    assertThat(reply.kind()).as(reply.reason()).isEqualTo(RegistryReply.Kind.FOUND);
    return new String(reply.content(), UTF_8);
  }

  private void demand(String challenge, Supplier<String> authorization, TestServer.Handler then) {
    server.handler =
        exchange -> {
          if (authorization.get().equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            then.handle(exchange);
          } else {
            reply(
                exchange,
                401,
                "{\"errors\":[{\"code\":\"UNAUTHORIZED\",\"message\":\"log in\"}]}",
                "WWW-Authenticate",
                challenge);
          }
        };
  }

  private String bearer() {
    return "Basic realm=\"a, b\", Bearer realm=\""
        + other.url()
        + "/token\", service=\"a&b\",scope=\"repository:team/app:pull,push\"";
  }

  private static void ok(HttpExchange exchange) throws IOException {
    reply(exchange, 200, "{}");
  }

  @Test
  void asksForEveryKindOfManifest() {
    server.handler =
        exchange -> reply(exchange, 200, exchange.getRequestHeaders().getFirst("Accept"));
    assertThat(text(client.fetch(manifest())))
        .contains("oci.image.manifest.v1", "oci.image.index.v1", "manifest.v2", "manifest.list.v2");
    assertThat(server.requests).containsExactly("GET " + MANIFEST);
  }

  @Test
  void tellsAbsenceRefusalAndFailureApart() {
    server.handler =
        exchange ->
            reply(
                exchange,
                404,
                "{\"errors\":[{\"code\":\"MANIFEST_UNKNOWN\",\"message\":\"manifest unknown\",\"detail\":{\"Tag\":\"v1\"}}]}");
    assertThat(client.fetch(manifest()))
        .hasToString(
            "ABSENT: GET "
                + server.url()
                + MANIFEST
                + ": MANIFEST_UNKNOWN: manifest unknown; map[Tag:v1]");
    server.handler = exchange -> reply(exchange, 403, "<html>".repeat(100_000));
    assertThat(client.fetch(manifest()).toString())
        .startsWith("REFUSED")
        .contains("403")
        .hasSizeLessThan(500);
    server.handler = exchange -> reply(exchange, 204, "");
    assertThat(client.fetch(manifest()).kind()).isEqualTo(RegistryReply.Kind.FAILED);
  }

  @Test
  void checksTheAnnouncedDigest() {
    server.handler = exchange -> reply(exchange, 200, "{}", "Docker-Content-Digest", DIGEST);
    assertThat(client.fetch(manifest()).toString())
        .startsWith("REFUSED")
        .endsWith("does not match " + DIGEST);
  }

  @Test
  void answersABasicChallengeOnce() {
    demand("Basic realm=test", () -> BASIC, HttpRegistryTest::ok);
    text(client.fetch(manifest().withCredentials(LOGIN)));
    text(client.fetch(manifest().withCredentials(LOGIN)));
    assertThat(server.requests)
        .containsExactly(
            "GET " + MANIFEST, "GET " + MANIFEST + " " + BASIC, "GET " + MANIFEST + " " + BASIC);
    assertThat(client.fetch(manifest()).toString())
        .as("one login is not lent to another request")
        .startsWith("REFUSED")
        .endsWith("UNAUTHORIZED: log in");
  }

  @Test
  void keepsABearerTokenUntilItIsRefused() {
    AtomicReference<String> token = new AtomicReference<>("one");
    demand(bearer(), () -> "Bearer " + token.get(), HttpRegistryTest::ok);
    other.handler =
        exchange -> reply(exchange, 200, "{\"token\":\"" + token.get() + "\",\"expires_in\":300}");
    text(client.fetch(manifest().withCredentials(LOGIN)));
    text(client.fetch(manifest().withCredentials(LOGIN)));
    assertThat(other.requests)
        .containsExactly("GET /token?scope=repository%3Ateam%2Fapp%3Apull&service=a%26b " + BASIC);
    token.set("two");
    text(client.fetch(manifest().withCredentials(LOGIN)));
    assertThat(other.requests).hasSize(2);
  }

  @Test
  void exchangesAnIdentityTokenAndSendsARegistryToken() {
    demand(bearer(), () -> "Bearer access", HttpRegistryTest::ok);
    other.handler =
        exchange -> {
          String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          reply(
              exchange,
              form.contains("grant_type=refresh_token") && form.endsWith("refresh_token=r%2B1")
                  ? 200
                  : 400,
              "{\"access_token\":\"access\"}");
        };
    text(client.fetch(manifest().withCredentials(Credentials.identityToken("r+1"))));
    text(client.fetch(manifest().withCredentials(Credentials.registryToken("access"))));
    assertThat(other.requests).containsExactly("POST /token");
  }

  @Test
  void reportsATokenServiceThatMisbehaves() {
    demand(bearer(), () -> "Bearer access", HttpRegistryTest::ok);
    other.handler = exchange -> reply(exchange, 200, "{}");
    assertThat(client.fetch(manifest()).reason()).endsWith("has no token");
    other.handler = exchange -> reply(exchange, 200, "{\"token\":\"top\\nsecret\"}");
    assertThat(client.fetch(manifest()).reason())
        .contains("no header can carry")
        .doesNotContain("secret");
    other.handler = exchange -> reply(exchange, 401, "");
    assertThat(client.fetch(manifest()).kind()).isEqualTo(RegistryReply.Kind.REFUSED);
    other.handler = exchange -> reply(exchange, 522, "");
    assertThat(client.fetch(manifest()).kind()).isEqualTo(RegistryReply.Kind.FAILED);
  }

  @Test
  void credentialsDoNotFollowARedirect() {
    demand(
        "Basic realm=test",
        () -> BASIC,
        exchange -> reply(exchange, 307, "", "Location", other.url() + "/store?signature=private"));
    other.handler = HttpRegistryTest::ok;
    text(client.fetch(manifest().withCredentials(LOGIN)));
    other.handler = exchange -> reply(exchange, 401, "", "WWW-Authenticate", bearer());
    assertThat(client.fetch(manifest().withCredentials(LOGIN)).toString())
        .startsWith("REFUSED")
        .doesNotContain("private");
    assertThat(other.requests)
        .containsExactly("GET /store?signature=private", "GET /store?signature=private");
  }

  @Test
  void neitherRedirectsNorTokensLeadToPlainHttp() throws Exception {
    try (TestServer plain = new TestServer()) {
      server.handler = exchange -> reply(exchange, 302, "", "Location", plain.url());
      assertThat(client.fetch(manifest()).reason())
          .endsWith("names a redirect that is no HTTPS address");
      demand("Bearer realm=\"" + plain.url() + "\"", () -> "", HttpRegistryTest::ok);
      assertThat(client.fetch(manifest().withCredentials(LOGIN)).reason())
          .endsWith("names a token service that is no HTTPS address");
      assertThat(plain.requests).isEmpty();
    }
  }

  @Test
  void redirectsAreBounded() {
    server.handler = exchange -> reply(exchange, 302, "", "Location", "/again");
    assertThat(client.fetch(manifest()).reason()).endsWith("stopped after 10 redirects");
  }

  @Test
  void retriesAFewTimes() {
    server.handler =
        exchange ->
            reply(exchange, server.requests.size() < 3 ? 429 : 200, "{}", "Retry-After", "0");
    text(client.fetch(manifest()));
    server.requests.clear();
    server.handler = exchange -> reply(exchange, 503, "busy");
    assertThat(client.fetch(manifest()).toString())
        .startsWith("FAILED")
        .endsWith("status code 503");
    assertThat(server.requests).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"3600", "9223372036854775807", "Fri, 1 Jan 2100 00:00:00 GMT"})
  void doesNotRetryBeforeItMay(String retryAfter) {
    server.handler = exchange -> reply(exchange, 429, "", "Retry-After", retryAfter);
    assertThat(client.fetch(manifest()).kind()).isEqualTo(RegistryReply.Kind.FAILED);
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aTruncatedReplyIsNeverContent() {
    server.handler =
        exchange -> {
          if (server.requests.size() == 3) {
            ok(exchange);
            return;
          }
          exchange.sendResponseHeaders(200, 100);
          exchange.getResponseBody().write('{');
          exchange.getResponseBody().flush();
          throw new IOException("hanging up");
        };
    assertThat(builder.attempts(1).build().fetch(manifest()).kind())
        .isEqualTo(RegistryReply.Kind.FAILED);
    assertThat(text(client.fetch(manifest()))).isEqualTo("{}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSlowReplyEndsAtTheDeadline(boolean trickles) {
    server.handler =
        exchange -> {
          if (trickles) {
            exchange.sendResponseHeaders(200, 0);
          }
          while (true) {
            Thread.sleep(20);
            if (trickles) {
              exchange.getResponseBody().write(' ');
              exchange.getResponseBody().flush();
            }
          }
        };
    assertThat(client.fetch(manifest(server, Duration.ofMillis(500))).toString())
        .startsWith("FAILED")
        .endsWith("(limit: timeout)");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void anEndlessReplyIsCutOff(long announcedLength) {
    server.handler =
        exchange -> {
          exchange.sendResponseHeaders(200, announcedLength);
          while (true) {
            exchange.getResponseBody().write(new byte[16384]);
          }
        };
    assertThat(client.fetch(manifest().withMaxBytes(100_000)).toString())
        .startsWith("REFUSED")
        .endsWith("larger than 100000 bytes");
  }

  @Test
  void joinsThePagesOfReferrers() {
    server.handler =
        exchange -> {
          String query = String.valueOf(exchange.getRequestURI().getQuery());
          switch (query) {
            case "null" ->
                reply(
                    exchange,
                    200,
                    "{\"manifests\":[1]}",
                    "Content-Type",
                    JSON,
                    "Link",
                    "</first>; rel=prev, <?last=1,2>; rel=\"next\"");
            case "last=1,2" ->
                reply(
                    exchange,
                    200,
                    "{\"manifests\":null}",
                    "Link",
                    "</v2/app/referrers/x?last=3>;rel=next");
            default -> reply(exchange, 200, "{\"manifests\":[2,3]}");
          }
        };
    assertThat(text(referrers())).contains("\"manifests\":[1,2,3]");
    assertThat(server.requests.get(1)).isEqualTo("GET /v2/app/referrers/" + DIGEST + "?last=1,2");
  }

  @Test
  void aListOfReferrersIsWholeOrNothing() {
    server.handler =
        exchange ->
            reply(
                exchange,
                server.requests.size() == 1 ? 200 : 404,
                "{}",
                "Content-Type",
                JSON,
                "Link",
                "</next>; rel=next");
    assertThat(referrers().kind()).isEqualTo(RegistryReply.Kind.FAILED);
    server.handler =
        exchange -> reply(exchange, 200, "{}", "Content-Type", JSON, "Link", "</next>; rel=next");
    assertThat(referrers().reason()).endsWith("has more than 50 pages");
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 400, 404, 405})
  void noticesARegistryWithoutTheReferrersApi(int status) {
    server.handler =
        exchange -> reply(exchange, status, "page not found", "Content-Type", "text/plain");
    assertThat(referrers().kind()).isEqualTo(RegistryReply.Kind.ABSENT);
  }

  @Test
  void anUnknownAuthorityIsNeverTrusted() {
    assertThat(HttpRegistry.create().fetch(manifest().withInsecure(true)).toString())
        .startsWith("FAILED")
        .contains("certificate is not trusted");
    assertThat(server.requests).isEmpty();
  }

  @Test
  void plainHttpNeedsPermission() throws Exception {
    try (TestServer plain = new TestServer()) {
      plain.handler = HttpRegistryTest::ok;
      HttpRegistry elsewhere = HttpRegistry.builder().allowPlainHttp("*.example").build();
      assertThat(elsewhere.fetch(manifest(plain, Duration.ofMillis(300))).kind())
          .isEqualTo(RegistryReply.Kind.FAILED);
      assertThat(plain.requests).isEmpty();
      text(elsewhere.fetch(manifest(plain, Duration.ofSeconds(4)).withInsecure(true)));
      assertThat(elsewhere.fetch(manifest(plain, Duration.ofMillis(300))).kind())
          .isEqualTo(RegistryReply.Kind.FAILED);
      assertThat(plain.requests).containsExactly("GET /v2/", "GET " + MANIFEST);
    }
  }

  @Test
  void httpsComesFirstEvenWherePlainHttpIsAllowed() {
    server.handler = HttpRegistryTest::ok;
    assertThat(text(builder.allowPlainHttpOnLoopback().build().fetch(manifest()))).isEqualTo("{}");
  }

  @Test
  void aSlowTlsPortIsNotTakenForPlain() throws Exception {
    try (TestServer slow = new TestServer()) {
      slow.handler = exchange -> reply(exchange, 400, "this port is for TLS");
      RegistryReply reply =
          client.fetch(
              manifest(slow, Duration.ofSeconds(2)).withInsecure(true).withCredentials(LOGIN));

      assertThat(reply.kind()).isEqualTo(RegistryReply.Kind.FAILED);
      assertThat(slow.requests).isSubsetOf("GET /v2/");
    }
  }

  /** The proxy stands for a host that is silent on port 443, whatever it does on port 80. */
  @ParameterizedTest
  @ValueSource(strings = {"", "HTTP/1.1 504 Gateway Timeout\r\nContent-Length: 0\r\n\r\n"})
  void silenceOnTheTlsPortDoesNotLeadToThePlainOne(String answer) throws Exception {
    List<Socket> connections = new CopyOnWriteArrayList<>();
    List<String> methods = new CopyOnWriteArrayList<>();
    try (ServerSocket proxy = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      Thread listener =
          new Thread(
              () -> {
                try {
                  while (true) {
                    Socket connection = proxy.accept();
                    connections.add(connection);
                    methods.add(new String(connection.getInputStream().readNBytes(7), UTF_8));
                    connection.getOutputStream().write(answer.getBytes(UTF_8));
                  }
                } catch (IOException closed) {
                  // The test is over.
                }
              });
      listener.start();
      RegistryReply reply =
          builder
              .resolver(host -> List.of())
              .proxy(ProxySelector.of((InetSocketAddress) proxy.getLocalSocketAddress()))
              .build()
              .fetch(
                  manifest(server, Duration.ofSeconds(2))
                      .withRegistry("registry.example")
                      .withInsecure(true)
                      .withCredentials(LOGIN));

      assertThat(reply.kind()).isEqualTo(RegistryReply.Kind.FAILED);
      assertThat(methods).containsOnly("CONNECT");
    } finally {
      for (Socket connection : connections) {
        connection.close();
      }
    }
  }

  @Test
  void goesThroughAProxy() throws Exception {
    try (TestServer proxy = new TestServer()) {
      proxy.handler = HttpRegistryTest::ok;
      text(
          builder
              .proxy(ProxySelector.of(proxy.address()))
              .allowPlainHttp("127.0.0.1:*")
              .build()
              .fetch(manifest()));
      assertThat(proxy.requests).contains("GET http://" + server.host() + MANIFEST);
      assertThat(server.requests).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "..", "a/../b", "a?b", "a#b", "a%2f", "a b", "a@b", "/a"})
  void aNameCannotChangeTheAddress(String repository) {
    assertThatIllegalArgumentException().isThrownBy(() -> manifest().withRepository(repository));
  }
}
