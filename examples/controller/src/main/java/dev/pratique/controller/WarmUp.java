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
import dev.pratique.spi.EvaluationListener;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Has the JVM compile the way of a request before the API server sends one. Sample reviews go over
 * TLS to a server of their own on loopback. Its engine runs copies of some of the policies and has
 * no data source but one made-up namespace, so nothing is called, stored or counted.
 */
final class WarmUp {
  private static final int MOST_POLICIES = 32;

  private static final JsonNode SAMPLE_NAMESPACE =
      Manifests.text(
              """
              apiVersion: v1
              kind: Namespace
              metadata: {name: shop, labels: {kubernetes.io/metadata.name: shop}}
              """)
          .read()
          .get(0)
          .tree();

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
          byte[] request = requests.get(answers % requests.size());
          TlsClient.Response answer =
              answers % 2 == 0 ? client.send(request) : sendInTwoParts(client, request);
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

  /** The API server's calls mostly arrive like this, and take another way through Jetty. */
  private static TlsClient.Response sendInTwoParts(TlsClient client, byte[] request)
      throws IOException {
    int first = request.length / 2;
    client.write(Arrays.copyOf(request, first));
    LockSupport.parkNanos(50_000);
    return client.send(Arrays.copyOfRange(request, first, request.length));
  }

  private static WebServer server(PolicyWatcher policies) {
    ResultCounts counts = new ResultCounts(MOST_POLICIES);
    PolicySet copies = copies(policies.current(), counts);
    AdmissionEndpoint endpoint =
        AdmissionEndpoint.builder(() -> copies, Exclusions.forControllerIn("pratique")).build();
    return new WebServer(
        WebServer.Webhooks.of(endpoint),
        () -> true,
        new Metrics(policies, counts, () -> false),
        1,
        1 << 20);
  }

  static PolicySet copies(PolicySet policies, EvaluationListener listener) {
    List<JsonNode> documents =
        policies.policies().stream()
            .limit(MOST_POLICIES)
            .map(policy -> forSampleNamespace(policy.manifest().tree()))
            .toList();
    return PolicyEngine.builder()
        .namespaces((name, deadline) -> Lookup.found(SAMPLE_NAMESPACE))
        .listener(listener)
        .build()
        .compile(Manifests.trees(documents))
        .policies();
  }

  /** A rule that passed over the samples for their namespace would never be run. */
  private static JsonNode forSampleNamespace(JsonNode policy) {
    JsonNode copy = policy.deepCopy();
    List<JsonNode> matches = new ArrayList<>(List.of(copy.at("/spec/matchConstraints")));
    copy.at("/spec/rules").forEach(rule -> matches.add(rule.path("match")));
    for (JsonNode match : matches) {
      for (JsonNode filter : match.findParents("namespaceSelector")) {
        ((ObjectNode) filter)
            .putObject("namespaceSelector")
            .set("matchLabels", SAMPLE_NAMESPACE.at("/metadata/labels"));
      }
      match.findParents("namespaces").forEach(filter -> ((ObjectNode) filter).remove("namespaces"));
    }
    return copy;
  }

  private static List<byte[]> requests() {
    JsonNode compliant = sampleReview();
    ObjectNode violating = compliant.deepCopy();
    violating.withObject("/request/object/spec").put("hostPID", true).remove("securityContext");
    ObjectNode update = compliant.deepCopy();
    update
        .withObject("/request")
        .put("operation", "UPDATE")
        .put("dryRun", true)
        .set("oldObject", compliant.at("/request/object"));
    // The JVM throws compiled code away when it takes a branch for the first time. Their number is
    // odd, so that each is sent in both ways.
    return List.of(
        request("/validate/fail/family/vpol", compliant),
        request("/validate/fail/family/base", compliant),
        request("/mutate/fail", compliant),
        request("/validate/fail", update),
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
