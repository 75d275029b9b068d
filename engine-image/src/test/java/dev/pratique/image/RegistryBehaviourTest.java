package dev.pratique.image;

import static dev.pratique.image.Policies.attestors;
import static dev.pratique.image.Policies.compile;
import static dev.pratique.image.Policies.key;
import static dev.pratique.image.Policies.pod;
import static dev.pratique.image.Policies.results;
import static dev.pratique.image.Policies.verifying;
import static dev.pratique.image.Policies.with;
import static dev.pratique.testing.TestServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.http.EnvironmentProxies;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.TestServer;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole decisions over HTTP, with registries that have the habits of real ones. */
class RegistryBehaviourTest {
  private static final Credentials LOGIN = Credentials.password("robot", "s3cret");
  private static final String BASIC = "Basic cm9ib3Q6czNjcmV0";

  private final InMemoryRegistry content = InMemoryRegistry.create();
  private final ImageSigner signer = content.newKeySigner();
  private TestServer server;
  private HttpRegistry.Builder client;
  private String image;

  @BeforeEach
  void start() throws Exception {
    TestCertificates.Holder certificate = TestCertificates.server();
    server = new TestServer(certificate.keys().getPrivate(), certificate.certificate());
    server.handler = this::serve;
    client = HttpRegistry.builder().trust(certificate.pem());
    image = server.host() + "/app:v1";
    content.push(image);
    signer.sign(image);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String[] path = exchange.getRequestURI().getPath().split("/", -1);
    RegistryReply found =
        path.length < 5
            ? RegistryReply.absent("")
            : content.fetch(
                RegistryRequest.of(
                    Map.of(
                            "manifests",
                            RegistryRequest.Kind.MANIFEST,
                            "blobs",
                            RegistryRequest.Kind.BLOB)
                        .getOrDefault(path[3], RegistryRequest.Kind.REFERRERS),
                    server.host(),
                    path[2],
                    path[4],
                    Deadline.after(Duration.ofMinutes(1))));
    reply(
        exchange,
        found.kind() == RegistryReply.Kind.FOUND ? 200 : 404,
        exchange.getRequestMethod().equals("HEAD") ? "" : new String(found.content(), UTF_8),
        "Docker-Content-Digest",
        Digest.of(found.content()).toString(),
        "Content-Type",
        "application/json");
  }

  private ImageSettings.Builder settings() {
    return content.settings().toBuilder().registry(client.build());
  }

  private List<String> answers(ImageSettings.Builder settings, String name) {
    return results(
        compile(settings.build(), verifying(attestors(key(signer))))
            .evaluate(Request.create(pod(name))));
  }

  @Test
  void aTagIsResolvedWithoutAPull() {
    assertThat(answers(settings(), image)).allMatch(result -> result.startsWith("pass"));
    assertThat(server.requests)
        .contains("HEAD /v2/app/manifests/v1")
        .doesNotContain("GET /v2/app/manifests/v1");
  }

  @Test
  void aRegistryMayAnswerTheReferrersApiWith401() {
    server.handler =
        exchange -> {
          if (exchange.getRequestURI().getPath().contains("/referrers/")) {
            reply(exchange, 401, "");
          } else {
            serve(exchange);
          }
        };
    PolicySet policies =
        compile(settings().build(), verifying("'cosignOCI11':true," + attestors(key(signer))));

    assertThat(policies.evaluate(Request.create(pod(image))).problems()).isEmpty();
    assertThat(server.requests).anyMatch(request -> request.contains("/referrers/"));
  }

  @Test
  void aRegistryMayHideARepositoryUntilItIsSentALogin() {
    server.handler =
        exchange -> {
          if (BASIC.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            serve(exchange);
          } else {
            reply(exchange, 404, "");
          }
        };

    assertThat(answers(settings(), image)).noneMatch(result -> result.startsWith("pass"));
    assertThat(
            answers(settings().credentials((host, name, deadline) -> Lookup.found(LOGIN)), image))
        .allMatch(result -> result.startsWith("pass"));
  }

  @Test
  void aMirrorIsReadInPlaceOfTheRegistryWhoseNameThePodKeeps() {
    PolicySet policies =
        compile(
            settings().mirror("registry.example", server.host()).build(),
            verifying(attestors(key(signer))));

    Decision decision = policies.evaluate(Request.create(pod("registry.example/app:v1")));

    assertThat(decision.problems()).isEmpty();
    assertThat(decision.patchJson()).contains("registry.example/app:v1@sha256:");
  }

  /**
   * Both names lead to the test's own server. The client is only told that the first is a public
   * address, and that {@code localhost} lies where the case says.
   */
  @ParameterizedTest
  @CsvSource({
    "302, Location, https://%s/, 10.0.0.1, private",
    "302, Location, https://%s/, 127.0.0.1, loopback",
    "302, Location, https://%s/, 169.254.0.1, metadata",
    "401, WWW-Authenticate, Bearer realm=\"https://%s/token\", 10.0.0.1, private"
  })
  void aPublicRegistryCannotSendTheEngineInwards(
      int status, String header, String value, String address, String zone) {
    String inner = "localhost:" + server.address().getPort();
    server.handler = exchange -> reply(exchange, status, "", header, value.formatted(inner));
    client.resolver(
        host ->
            List.of(InetAddresses.forString(host.equals("localhost") ? address : "203.0.113.1")));

    assertThat(answers(settings(), image))
        .anyMatch(
            result ->
                result.startsWith("fail") && result.contains(inner + " is a " + zone + " address"));

    // The server's certificate is not for that name, which shows that the client now goes there.
    client.allowAddress("localhost:*");
    assertThat(answers(settings(), image).get(0)).contains("certificate is not trusted");
  }

  @Test
  void loopbackCanBeRefusedExceptWhereItIsAllowed() {
    client.refuseLoopback();
    assertThat(answers(settings(), image).get(0)).contains("is a loopback address");
    assertThat(server.requests).isEmpty();

    client.allowAddress(server.host());
    assertThat(answers(settings(), image).get(0)).startsWith("pass");
  }

  @Test
  void onlyARegistrysListOfErrorsIsQuoted() {
    server.handler = exchange -> reply(exchange, 403, "{\"password\": \"hunter2\"}");
    assertThat(answers(settings(), image).get(0)).endsWith("unexpected status code 403");

    server.handler =
        exchange ->
            reply(
                exchange,
                403,
                "{\"errors\": [{\"code\": \"DENIED\", \"message\": \"no\"}], \"more\": \"hunter2\"}");
    assertThat(answers(settings(), image).get(0)).endsWith("DENIED: no");
  }

  @Test
  void aSilentRegistryCostsOneWaitAndHoldsUpNoUpdateOrDeletion() {
    String pinned = content.push(server.host() + "/other:v1");
    server.handler = exchange -> new CountDownLatch(1).await();
    PolicySet policies = compile(settings().build(), verifying(attestors(key(signer))));
    BiFunction<String, Integer, List<String>> create =
        (name, seconds) ->
            results(
                policies.evaluate(
                    Request.create(pod(name)),
                    EvaluationOptions.defaults()
                        .withDeadline(Deadline.after(Duration.ofSeconds(seconds)))));

    assertThat(create.apply(image, 5).get(0)).endsWith("(limit: timeout)");
    int requests = server.requests.size();
    assertThat(create.apply(pinned, 3).get(0)).contains("has left an earlier request unanswered");

    JsonNode stored = pod(pinned);
    assertThat(
            policies
                .evaluate(Request.update(stored, with(stored, "metadata/labels", "{'a':'b'}")))
                .allowed())
        .isTrue();
    assertThat(policies.evaluate(Request.delete(stored)).allowed()).isTrue();
    assertThat(server.requests).hasSize(requests);
  }

  @Test
  void goesThroughTheProxyThatTheEnvironmentNames() throws IOException {
    try (TestServer proxy = new TestServer()) {
      List<String> logins = new CopyOnWriteArrayList<>();
      proxy.handler =
          exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            reply(exchange, 200, "through");
          };
      Map<String, String> environment =
          Map.of(
              "http_proxy",
              "robot:s3cret@" + proxy.host(),
              "NO_PROXY",
              ".inner.example,10.0.0.0/8");

      Lookup<byte[]> reply =
          client
              .resolver(host -> List.of())
              .proxyFrom(environment)
              .build()
              .get(URI.create("http://crl.example/a"), 100, Deadline.after(Duration.ofMinutes(1)));

      assertThat(reply.value().orElseThrow()).asString(UTF_8).isEqualTo("through");
      assertThat(logins).containsExactly(BASIC);
      for (String direct : List.of("a.inner.example", "10.1.2.3", "localhost")) {
        assertThat(new EnvironmentProxies(environment).select(URI.create("http://" + direct)))
            .containsExactly(Proxy.NO_PROXY);
      }
    }
  }
}
