package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMaps;
import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.testing.Corpus;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The base of the tests that share one cluster, which has Kyverno 1.19's CRDs, the shipped RBAC and
 * the namespaces {@code tenant}, {@code prod} and {@code platform}.
 */
@ExtendWith(SharedCluster.Start.class)
abstract class SharedCluster {
  static final String DRY_RUN = "?dryRun=All";
  static final String DENY = "validate: {failureAction: Enforce, message: Not here., deny: {}}";

  static TestCluster cluster;
  static Replica replica;
  static PlatformServices services;

  /** Starts all of it for the first class, and stops it after the last test of the run. */
  static final class Start implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .getOrComputeIfAbsent(Start.class, any -> start());
    }

    private static AutoCloseable start() {
      cluster = new TestCluster(Corpus.path("kyverno-1.19/crds"));
      services = new PlatformServices();
      replica =
          cluster
              .replica(
                  "--drain-seconds=0",
                  "--lease-seconds=5",
                  "--exception-namespace=platform",
                  "--allow-url=http://" + services.host + "/",
                  "--allow-registry=" + services.host)
              .start()
              .awaitReady();
      List.of("tenant", "prod", "platform").forEach(name -> cluster.namespace(name, ""));
      cluster.await("the webhooks", () -> cluster.webhooks("validating").has("webhooks"));
      return () -> {
        services.close();
        cluster.close();
      };
    }
  }

  @AfterEach
  void removePolicies() {
    cluster.must("DELETE", "/apis/kyverno.io/v1/clusterpolicies", "");
    cluster.must("DELETE", policies("tenant"), "");
    cluster.must("DELETE", "/apis/policies.kyverno.io/v1/validatingpolicies", "");
    cluster.await(
        "the webhooks to go", () -> cluster.webhooks("validating").path("webhooks").size() == 1);
  }

  static TlsClient callController() throws Exception {
    String bundle = cluster.webhooks("validating").at("/webhooks/0/clientConfig/caBundle").asText();
    String chain = new String(Base64.getDecoder().decode(bundle), UTF_8);
    return new TlsClient(replica.port, new Identity(chain, "", chain));
  }

  static String policies(String namespace) {
    return "/apis/kyverno.io/v1/namespaces/" + namespace + "/policies";
  }

  static String rule(String match, String body) {
    return "background: false\nrules:\n- {name: r, match: {any: [{resources: {%s}}]}, %s}\n"
        .formatted(match, body);
  }

  static String policy(String name, String spec) {
    return TestCluster.clusterPolicy(name, spec).replace("ClusterPolicy", "Policy");
  }

  static void enforceIn(String namespace, String name, String spec) {
    cluster.must("POST", policies(namespace), policy(name, spec));
    cluster.await(name, () -> TestCluster.isReady(cluster.get(policies(namespace) + "/" + name)));
    cluster.awaitWebhooksInEffect();
  }

  static void enforceCel(String name, String resourceRule, String expression) {
    String path = "/apis/policies.kyverno.io/v1/validatingpolicies";
    cluster.must(
        "POST",
        path,
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: %s}
        spec:
          validationActions: [Deny]
          evaluation: {background: {enabled: false}}
          matchConstraints: {resourceRules: [{operations: [CREATE, UPDATE], %s}]}
          validations: [{expression: "%s", message: Not here.}]
        """
            .formatted(name, resourceRule, expression));
    cluster.await(
        name, () -> cluster.get(path + "/" + name).at("/status/conditionStatus/ready").asBoolean());
    cluster.awaitWebhooksInEffect();
  }

  static TestCluster.Reply tryPod(String namespace, String memory) {
    return cluster.send("POST", pods(namespace) + DRY_RUN, pod("web", "app:1", memory));
  }

  static TestCluster.Reply tryConfigMap(String namespace) {
    return cluster.send(
        "POST",
        configMaps(namespace) + DRY_RUN,
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}");
  }
}
