package dev.pratique.controller;

import static dev.pratique.controller.TlsClient.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.PolicyWatcher;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.io.content.AsyncContent;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebServerTest {
  private static final String REVIEW =
      """
      {"request": {"uid": "the-uid", "operation": "CREATE", "kind": {"version": "v1", "kind": "Secret"}, "object": {"kind": "Secret"}}}""";

  private final AtomicBoolean loaded = new AtomicBoolean();
  private PolicyWatcher policies;
  private WebServer server;
  private Identity identity;
  private int port;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    policies = PolicyWatcher.ofFolder(folder, PolicyEngine.create());
    AdmissionEndpoint endpoint =
        AdmissionEndpoint.builder(policies, Exclusions.forControllerIn("pratique"))
            .maxBodySize(1000)
            .build();
    server =
        new WebServer(
            WebServer.Webhooks.of(endpoint),
            loaded::get,
            new Metrics(policies, new ResultCounts(1), () -> false),
            4,
            1000);
    identity = Identity.create(List.of("127.0.0.1"));
    server.start();
    server.present(identity);
    port = server.listenWithTls(Options.address("127.0.0.1:0"));
  }

  @AfterEach
  void stop() {
    server.stop(Duration.ZERO);
    policies.close();
  }

  private TlsClient.Response send(String method, String path, String body) throws Exception {
    try (TlsClient client = new TlsClient(port, identity)) {
      return client.send(request(method, path, body));
    }
  }

  @Test
  void isReadyOnlyBetweenLoadingAndDrainingButAnswersThroughout() throws Exception {
    assertThat(send("GET", "/livez", "").status()).isEqualTo(200);
    assertThat(send("GET", "/readyz", "").status()).isEqualTo(503);
    loaded.set(true);
    assertThat(send("GET", "/readyz", "").status()).isEqualTo(200);

    server.turnUnready();

    assertThat(send("GET", "/readyz", "").status()).isEqualTo(503);
    TlsClient.Response answer = send("POST", "/validate/fail?timeout=30s", REVIEW);
    assertThat(answer.body()).contains("the-uid", "\"allowed\":true");
    assertThat(answer.headers()).contains("Connection: close");
  }

  @Test
  void whatCannotBeEvaluatedGetsTheBestAnswerThereIs() throws Exception {
    TlsClient.Response tooLarge = send("POST", "/mutate/fail", REVIEW + " ".repeat(2_000_000));

    assertThat(tooLarge.status()).isEqualTo(200);
    assertThat(tooLarge.body()).contains("the-uid", "\"allowed\":false");
    assertThat(send("POST", "/mutate/fail", "not JSON").status()).isEqualTo(400);
    assertThat(send("POST", "/other", REVIEW).status()).isEqualTo(404);
    assertThat(send("GET", "/metrics", "").body())
        .contains("_count{outcome=\"shed\",webhook=\"/mutate/fail\"} 1", "outcome=\"malformed\"")
        .doesNotContain("/other");
  }

  @Test
  void sendersThatStallHoldUpNeitherProbesNorCalls() throws Exception {
    byte[] call = request("POST", "/validate/fail", REVIEW);
    List<TlsClient> stalled = new ArrayList<>();
    try {
      // More than the server has threads, and than it evaluates at once.
      while (stalled.size() < 90) {
        stalled.add(new TlsClient(port, identity));
        stalled.get(stalled.size() - 1).write(Arrays.copyOf(call, call.length - 1));
      }

      assertThat(send("GET", "/livez", "").status()).isEqualTo(200);
      assertThat(send("POST", "/validate/fail", REVIEW).body()).contains("\"allowed\":true");
      assertThat(stalled.get(0).send(new byte[] {call[call.length - 1]}).body())
          .contains("\"allowed\":true");
    } finally {
      for (TlsClient client : stalled) {
        client.close();
      }
    }
  }

  @Test
  void whenBodiesFillTheirRoomTheOldestIsGivenUp() {
    RequestBodies bodies = new RequestBodies(10_000, 20_000);
    List<AsyncContent> senders = Stream.generate(AsyncContent::new).limit(3).toList();
    List<String> received = new ArrayList<>();
    for (AsyncContent sender : senders) {
      bodies.read(
          sender,
          (body, refusal) -> received.add(body.length + " " + refusal),
          failure -> received.add(failure.toString()));
      sender.write(false, ByteBuffer.allocate(9_000), Callback.NOOP);
    }

    senders.forEach(AsyncContent::close);

    assertThat(received)
        .containsExactly("2048 too many large requests are arriving", "9000 null", "9000 null");
  }

  @Test
  void aGivenCertificateIsReloadedOnceItsKeyHasArrivedToo(@TempDir Path folder) throws Exception {
    Options options = new Options();
    options.certificate =
        Files.writeString(folder.resolve("tls.crt"), identity.key() + identity.chain());
    options.key = Files.writeString(folder.resolve("tls.key"), identity.key());
    Certificates certificates = Certificates.of(options, null);
    Identity renewed = Identity.create(List.of("localhost"));
    certificates.look(server::present);
    assertThat(certificates.current().authority())
        .contains(identity.chain())
        .doesNotContain("KEY-");

    Files.writeString(options.certificate, renewed.chain());
    certificates.look(server::present);
    assertThat(send("GET", "/livez", "").status()).isEqualTo(200);
    assertThatThrownBy(() -> Certificates.of(options, null))
        .hasMessageContaining("does not belong");

    Files.writeString(options.key, renewed.key());
    certificates.look(server::present);
    assertThatThrownBy(() -> send("GET", "/livez", "")).isInstanceOf(SSLException.class);
    identity = renewed;
    assertThat(send("GET", "/livez", "").status()).isEqualTo(200);
  }
}
