package dev.pratique.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.pratique.Deadline;
import dev.pratique.Fixtures;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpCallsTest {
  private record Call(
      String method,
      String url,
      Map<String, String> headers,
      Optional<JsonNode> body,
      Optional<String> caBundle)
      implements CallHandler.Call {}

  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> visited = new CopyOnWriteArrayList<>();
  private final List<String> headerNames = new CopyOnWriteArrayList<>();
  private final CountDownLatch finished = new CountDownLatch(1);
  private String base;
  private HttpCalls calls;

  @BeforeEach
  void start() throws IOException {
    base = "http://" + serve(HttpServer.create());
    calls = HttpCalls.builder().allow(base + "/open/").maxResponseSize(1_000).build();
  }

  @AfterEach
  void stop() {
    finished.countDown();
    servers.forEach(server -> server.stop(0));
  }

  private String serve(HttpServer server) throws IOException {
    server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    visited.add(path);
    headerNames.addAll(exchange.getRequestHeaders().keySet());
    ObjectNode echo =
        Json.object()
            .put("method", exchange.getRequestMethod())
            .put("token", exchange.getRequestHeaders().getFirst("Token"))
            .put("body", new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    try (exchange) {
      exchange
          .getResponseHeaders()
          .add("Location", requireNonNullElse(exchange.getRequestURI().getQuery(), path));
      exchange.sendResponseHeaders(
          path.matches("/open/\\d+") ? Integer.parseInt(path.substring(6)) : 200, 0);
      exchange
          .getResponseBody()
          .write(
              (path.endsWith("large")
                      ? " ".repeat(5_000)
                      : path.endsWith("html") ? "<p>" : echo.toString())
                  .getBytes(UTF_8));
      if (path.endsWith("slow")) {
        exchange.getResponseBody().flush();
        finished.await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Lookup<JsonNode> get(String url, String caBundle, Duration timeout) {
    return calls.call(
        new Call("GET", url, Map.of("Token", "t"), Optional.empty(), Optional.ofNullable(caBundle)),
        Deadline.after(timeout));
  }

  private Lookup<JsonNode> get(String path) {
    return get(base + path, null, Duration.ofSeconds(20));
  }

  @Test
  void postsJsonWithHeaders() {
    Call call =
        new Call(
            "POST",
            base + "/open/a",
            Map.of("Token", "t"),
            Optional.of(Json.object().put("a", 1)),
            Optional.empty());
    assertThat(calls.call(call, Deadline.after(Duration.ofSeconds(20))).value())
        .contains(Fixtures.yaml("{method: POST, token: t, body: '{\"a\":1}'}"));
  }

  @Test
  void sendsNoCredentialsButThePolicysHeaders() {
    get("/open/a");
    assertThat(headerNames).contains("Token").doesNotContain("Authorization");
  }

  @Test
  void tellsAbsentFromFailed() {
    assertThat(get("/open/404")).hasToString("absent");
    assertThat(get("/open/503").failure()).contains("HTTP 503");
    assertThat(get("/open/html").toString()).contains("invalid JSON");
  }

  @Test
  void callsNothingOffTheList() {
    for (String path :
        List.of(
            "/closed", "/opener", "/open/../closed", "/open/%2e%2e/closed", "/open/..%2Fclosed")) {
      assertThat(get(path).failure()).as(path).contains("the URL is not on the allow-list");
    }
    assertThat(visited).isEmpty();
    assertThat(get("/open/302?/closed").failure())
        .contains("the redirect's target is not on the allow-list");
    assertThat(visited).containsExactly("/open/302");
  }

  @Test
  void comparesSchemeHostAndPort() {
    UrlPrefix prefix = UrlPrefix.parse("https://*.a.test");
    assertThat(
            Stream.of(
                    "https://B.a.test:443/x",
                    "https://a.test",
                    "https://ba.test",
                    "http://b.a.test",
                    "https://b.a.test:8",
                    "https://b.a.test@c.test")
                .filter(url -> prefix.covers(URI.create(url))))
        .containsExactly("https://B.a.test:443/x");
    assertThatThrownBy(() -> HttpCalls.builder().allow("a.test"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void headersDoNotFollowARedirectToAnotherServer() throws IOException {
    String other = "http://" + serve(HttpServer.create());
    calls = HttpCalls.builder().allow(base).allow(other).build();
    assertThat(get("/open/307?/a").value().orElseThrow().get("token").asText()).isEqualTo("t");
    assertThat(get("/open/307?" + other).value().orElseThrow().get("token").isNull()).isTrue();
    assertThat(get("/open/302").toString()).contains("more than 5 redirects");
  }

  @Test
  void endsAtTheSizeLimitAndTheDeadline() {
    assertThat(get("/open/large").toString()).contains("(limit: maxResponseSize)");
    assertThat(get(base + "/open/slow", null, Duration.ofMillis(300)).failure())
        .contains("no whole reply came by the deadline");
  }

  @Test
  void trustsThePolicysBundle(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("server.p12");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                file.toString()));
    command.addAll(
        List.of(
            "-genkeypair -alias a -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass throwaway"
                .split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(file.toFile(), "throwaway".toCharArray());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, "throwaway".toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(context));
    String url = "https://" + serve(server);
    String pem =
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(store.getCertificate("a").getEncoded())
            + "\n-----END CERTIFICATE-----\n";
    calls = HttpCalls.builder().allow(url).build();

    assertThat(get(url, pem, Duration.ofSeconds(20))).hasToString("found");
    assertThat(get(url, null, Duration.ofSeconds(20)).failure()).isPresent();
    assertThat(get(url, "junk", Duration.ofSeconds(20)).toString()).contains("caBundle");
  }

  @Test
  void onlyAPostToAUrlForQueriesCountsAsReading() {
    HttpCalls both =
        HttpCalls.builder().allow(base + "/open/").allowQueries(base + "/ask/").build();

    assertThat(
            Stream.of("/ask/teams", "/open/teams", "/ask/../open/teams")
                .map(
                    path ->
                        new Call("POST", base + path, Map.of(), Optional.empty(), Optional.empty()))
                .map(both::onlyReads))
        .containsExactly(true, false, false);
  }
}
