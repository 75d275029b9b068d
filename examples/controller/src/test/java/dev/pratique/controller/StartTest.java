package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartTest {
  @Test
  void withAFolderAndACertificateItAnswersWhileTheApiServerHangs(@TempDir Path folder)
      throws Exception {
    Identity identity = Identity.create(List.of("127.0.0.1"));
    Path policies = Files.createDirectory(folder.resolve("policies"));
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
              "--drain-seconds=0");
      try (Replica replica = new Replica(Replica.freePort(), options)) {
        replica.start().awaitReady();
        try (TlsClient client = new TlsClient(replica.port, identity)) {
          assertThat(
                  client
                      .send(
                          TlsClient.request("POST", "/validate/fail", review.replace("1Gi", "2Gi")))
                      .body())
              .contains("Memory is limited");
        }
        replica.terminate();
        assertThat(replica.log()).contains("stopped");
      }
    }
  }
}
