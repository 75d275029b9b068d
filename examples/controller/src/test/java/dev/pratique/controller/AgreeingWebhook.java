package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.PolicyWatcher;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The least that a webhook can do: the controller's server, which reads only the uid. */
final class AgreeingWebhook implements AutoCloseable {
  private static final String BEFORE_UID = "\"uid\":\"";

  final Identity identity = Identity.create(List.of("127.0.0.1"));
  final int port;
  private final AtomicLong calls = new AtomicLong();
  private final Path emptyFolder = Files.createTempDirectory("policies");
  private final PolicyWatcher none = PolicyWatcher.ofFolder(emptyFolder, PolicyEngine.create());
  private final WebServer server =
      new WebServer(
          (path, timeout, body, refusal) -> allow(body),
          () -> true,
          new Metrics(none, new ResultCounts(1), () -> false),
          128,
          8 << 20);

  AgreeingWebhook() throws Exception {
    server.start();
    server.present(identity);
    port = server.listenWithTls(Options.address("127.0.0.1:0"));
  }

  long calls() {
    return calls.get();
  }

  private WebServer.Answer allow(byte[] body) {
    calls.incrementAndGet();
    String head = new String(body, 0, 200, UTF_8);
    int start = head.indexOf(BEFORE_UID) + BEFORE_UID.length();
    String review =
        "{\"apiVersion\":\"admission.k8s.io/v1\",\"kind\":\"AdmissionReview\",\"response\":{\"uid\":\""
            + head.substring(start, head.indexOf('"', start))
            + "\",\"allowed\":true}}";
    return new WebServer.Answer(ByteBuffer.wrap(review.getBytes(UTF_8)), "/", "allowed");
  }

  @Override
  public void close() {
    server.stop(Duration.ZERO);
    none.close();
    emptyFolder.toFile().delete();
  }
}
