package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Deadline;
import dev.pratique.Manifests;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
  private static final String COSTLY =
      """
      rules:
        - name: costly
          match: {any: [{resources: {kinds: [Pod]}}]}
          validate: {failureAction: Enforce, cel: {expressions: [{expression: "'%s'.split('').all(it, it == 'a')"}]}}
      """
          .formatted("a".repeat(5_000));

  @Test
  void withAFolderAndACertificateItAnswersWhileTheApiServerHangs(@TempDir Path folder)
      throws Exception {
    answersFromAFolder(folder, replica -> replica);
  }

  static void answersFromAFolder(Path folder, UnaryOperator<Replica> launch) throws Exception {
    Identity identity = Identity.create(List.of("127.0.0.1"));
    Path policies = Files.createDirectory(folder.resolve("policies"));
    Path broken = Files.writeString(policies.resolve("broken.yaml"), "spec: [unclosed");
    Files.writeString(policies.resolve("steps.yaml"), TestCluster.clusterPolicy("steps", COSTLY));
    Files.writeString(
        policies.resolve("memory.yaml"),
        TestCluster.clusterPolicy("memory", Specs.memoryLimit("shop")));
    String review =
        Manifests.classpath("dev/pratique/controller/restricted-pod-review.yaml")
            .read()
            .get(0)
            .tree()
            .toString();

    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String kubeconfig =
          """
          current-context: test
          contexts: [{name: test, context: {cluster: test}}]
          clusters: [{name: test, cluster: {server: "http://127.0.0.1:%s"}}]
          """
              .formatted(silent.getLocalPort());
      List<String> options =
          List.of(
              "--kubeconfig=" + Files.writeString(folder.resolve("kubeconfig"), kubeconfig),
              "--tls-cert=" + Files.writeString(folder.resolve("tls.crt"), identity.chain()),
              "--tls-key=" + Files.writeString(folder.resolve("tls.key"), identity.key()),
              "--policies=" + policies,
              "--max-steps=2000",
              "--drain-seconds=0");
      try (Replica replica = new Replica(Replica.freePort(), options)) {
        launch.apply(replica).start();
        Deadline deadline = Deadline.after(Duration.ofMinutes(2));
        while (!replica.log().contains("not ready until") || replica.status("/readyz") != 503) {
          assertThat(deadline.isExpired()).as(replica.log()).isFalse();
          Replica.pause(100);
        }
        Files.delete(broken);
        replica.awaitReady();
        try (TlsClient client = new TlsClient(replica.port, identity)) {
          assertThat(
                  client
                      .send(
                          TlsClient.request("POST", "/validate/fail", review.replace("1Gi", "2Gi")))
                      .body())
              .contains("Memory is limited", "2000");
        }
        assertThat(replica.metrics())
            .contains(
                "pratique_policy_results_total{policy=\"memory\",policy_kind=\"ClusterPolicy\",policy_namespace=\"\",result=\"fail\",rule=\"at-most-1gi\"} 1.0");
        replica.terminate();
        assertThat(replica.log()).contains("stopped");
      }
    }
  }
}
