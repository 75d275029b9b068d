package dev.pratique.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.PolicyWatcher;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * Has the JVM compile the way of a request before the API server sends one. Sample reviews go over
 * TLS to a server of their own on loopback. Its engine runs copies of some of the policies and has
 * no data source, so nothing is called, stored or counted.
 */
final class WarmUp {
  private static final int MOST_POLICIES = 32;

  private WarmUp() {}

  /** Takes about this long, and returns the answers it got. A failure costs only speed. */
  static int run(PolicyWatcher policies, Identity identity, Duration length) {
    if (length.isZero() || !policies.isLoaded() || policies.current().policies().isEmpty()) {
      return 0;
    }
    int answers = 0;
    Deadline end = Deadline.after(length);
    WebServer server = server(policies);
    try {
      server.start();
      server.present(identity);
      int port = server.listenWithTls(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      try (TlsClient client = new TlsClient(port, identity)) {
        List<byte[]> requests = requests();
        do {
          TlsClient.Response answer = client.send(requests.get(answers % requests.size()));
          if (answer.status() != 200) {
            throw new IOException("a sample review got " + answer);
          }
        } while (++answers < requests.size() || !end.isExpired());
      }
    } catch (Exception e) {
      System.getLogger(WarmUp.class.getName()).log(Level.WARNING, "cannot warm up", e);
    } finally {
      server.stop(Duration.ZERO);
    }
    return answers;
  }

  private static WebServer server(PolicyWatcher policies) {
    ResultCounts counts = new ResultCounts(MOST_POLICIES);
    List<JsonNode> documents =
        policies.current().policies().stream()
            .limit(MOST_POLICIES)
            .map(policy -> policy.manifest().tree())
            .toList();
    PolicySet copies =
        PolicyEngine.builder()
            .listener(counts)
            .build()
            .compile(Manifests.trees(documents))
            .policies();
    AdmissionEndpoint endpoint =
        AdmissionEndpoint.builder(() -> copies, Exclusions.forControllerIn("pratique")).build();
    return new WebServer(
        WebServer.Webhooks.of(endpoint),
        () -> true,
        new Metrics(policies, counts, () -> false),
        1,
        1 << 20);
  }

  private static List<byte[]> requests() {
    JsonNode compliant = sampleReview();
    ObjectNode violating = compliant.deepCopy();
    violating.withObject("/request/object/spec").put("hostPID", true).remove("securityContext");
    return List.of(
        request("/validate/fail", compliant),
        request("/mutate/fail", compliant),
        request("/validate/fail", compliant),
        request("/validate/fail", violating));
  }

  /** Returns the creation of a Pod that meets the restricted Pod Security Standard. */
  static JsonNode sampleReview() {
    return Manifests.classpath("dev/pratique/controller/restricted-pod-review.yaml")
        .read()
        .get(0)
        .tree();
  }

  private static byte[] request(String path, JsonNode review) {
    return TlsClient.request("POST", path + "?timeout=10s", review.toString());
  }
}
