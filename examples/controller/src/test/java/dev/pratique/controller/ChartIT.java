package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.pod;
import static dev.pratique.controller.TestCluster.pods;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pratique.Manifests;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs the chart with Helm, and runs the controller as its Deployment would. */
class ChartIT {
  private static final String DEPLOYMENT = "/apis/apps/v1/namespaces/pratique/deployments/pratique";
  private static final String VALUES =
      """
      replicas: 3
      logFormat: json
      crds: {install: true}
      config: {resourceFilters: "[Pod,*,filtered]", generateSuccessEvents: false}
      rbac: {extraRules: [{apiGroups: [""], resources: [endpoints], verbs: [list]}]}
      networkPolicy: {webhooksFrom: [{ipBlock: {cidr: 10.0.0.0/8}}]}
      """;

  private final String helm = Programs.find("helm").toString();
  @TempDir Path folder;

  private String helm(String... arguments) {
    List<String> command = new ArrayList<>(List.of(helm, "--namespace=pratique"));
    command.addAll(List.of(arguments));
    return Commands.run(command, Map.of("HOME", folder.toString()));
  }

  @Test
  void aReleaseEnforcesPoliciesAndLeavesNoWebhookBehind() throws IOException {
    Path values = Files.writeString(folder.resolve("values.yaml"), VALUES);
    try (TestCluster cluster =
        new TestCluster(
            plane -> {
              plane.apply(
                  TestCluster.namespaceYaml(
                      "pratique", "pod-security.kubernetes.io/enforce: restricted"));
              helm(
                  "install",
                  "pratique",
                  "chart",
                  "--values=" + values,
                  "--kubeconfig=" + plane.kubeconfig());
            })) {
      cluster.await(
          "Pods that meet the restricted profile",
          () -> cluster.get(pods("pratique")).path("items").size() == 3);
      cluster.await(
          "the aggregated role",
          () ->
              cluster
                  .get("/apis/rbac.authorization.k8s.io/v1/clusterroles/pratique:background")
                  .toString()
                  .contains("endpoints"));
      assertThat(cluster.plane.kubectl("get", "pdb,networkpolicy", "-n", "pratique", "-o", "json"))
          .contains("maxUnavailable", "10.0.0.0/8");
      // No Pod runs here, so the API server calls a process in place of the Service.
      String[] flags =
          Lists.newArrayList(cluster.get(DEPLOYMENT).at("/spec/template/spec/containers/0/args"))
              .stream()
              .map(JsonNode::asText)
              .filter(flag -> !flag.matches("--(listen|health-listen|namespace)=.*"))
              .toArray(String[]::new);
      Replica replica = cluster.replica(flags).start().awaitReady();
      cluster.namespace("shop", "");
      cluster.enforce("memory", Specs.memoryLimit("shop"));

      assertThat(cluster.send("POST", pods("shop"), pod("big", "app:1", "2Gi")).message())
          .contains("Memory is limited");
      cluster.must("POST", pods("shop"), pod("filtered", "app:1", "2Gi"));
      assertThat(replica.log()).doesNotContain("forbidden");
      for (String line : replica.log().lines().toList()) {
        assertThat(TestCluster.JSON.readTree(line).path("level").asText()).isIn("info", "warning");
      }

      helm("uninstall", "pratique", "--kubeconfig=" + cluster.plane.kubeconfig());
      cluster.await(
          "the webhooks to go",
          () ->
              cluster
                  .plane
                  .kubectl(
                      "get",
                      "validatingwebhookconfigurations,mutatingwebhookconfigurations",
                      "-o",
                      "name")
                  .isBlank());
      assertThat(cluster.policy("memory").has("spec")).isTrue();
    }
  }

  @Test
  void theChartGrantsWhatThePlainManifestsDoAndTwoRulesForOwningItsWebhooks() {
    List<JsonNode> plain = rules(Manifests.of(Path.of("deploy/rbac.yaml")));
    List<JsonNode> charted =
        rules(
            Manifests.text(
                helm("template", "pratique", "chart", "--set=rbac.aggregateToView=false")));

    assertThat(charted).containsAll(plain).hasSize(plain.size() + 2);
  }

  private static List<JsonNode> rules(Manifests documents) {
    return documents.read().stream()
        .flatMap(it -> Lists.newArrayList(it.tree().path("rules")).stream())
        .toList();
  }
}
