package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Samples;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@code apply --cluster}, against a real API server. */
class ClusterIT extends Workspace {
  private static ControlPlane plane;

  @BeforeAll
  static void start() {
    plane = ControlPlane.start();
    plane.apply(
        Samples.resource("Namespace", "name: shop, labels: {tier: gold}", "")
            + Samples.resource(
                "ConfigMap", "name: named, namespace: shop, labels: {team: a}", "data: {wanted: a}")
            + Samples.resource("ConfigMap", "name: nameless, namespace: shop", "")
            + Samples.resource("ConfigMap", "name: elsewhere, namespace: default", ""));
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  private Run apply(String policy, Object... flags) {
    return Run.of(
        Stream.concat(
                Stream.of(
                    "apply",
                    file("p.yaml", policy),
                    "--cluster",
                    "--kubeconfig",
                    plane.kubeconfig()),
                Stream.of(flags))
            .toArray());
  }

  @Test
  void checksTheStoredResourcesOfThePoliciesKinds() {
    String team = Samples.policy("team", "ConfigMap", Samples.TEAM);
    assertThat(apply(team).out())
        .contains("shop/ConfigMap/nameless", "default/ConfigMap/elsewhere");
    assertThat(apply(team, "-n", "shop").out()).contains("pass: 1, fail: 1,");
    assertThat(apply(team, "-r", "named").exitCode()).isZero();
    assertThat(apply(team, "-r", "named,absent").err()).contains("is named absent");
    assertThat(
            apply(
                    Samples.policy("team", "ConfigMap, Namespace", Samples.TEAM),
                    "--cluster-wide-resources")
                .out())
        .contains("on Namespace/shop")
        .doesNotContain("ConfigMap");
  }

  @Test
  void theClusterAnswersLookupsAndIsNeverChanged() {
    String policy =
        Samples.policy(
                "lookups",
                "ConfigMap",
                """
                context:
                - {name: settings, configMap: {name: named, namespace: shop}}
                - name: posted
                  apiCall:
                    urlPath: /api/v1/namespaces/shop/configmaps
                    method: POST
                    data: [{key: metadata, value: {name: posted}}]
                validate: {message: '{{ settings.data.wanted }} {{ posted.metadata.name }}', deny: {}}
                """)
            .replace("[ConfigMap]", "[ConfigMap], namespaceSelector: {matchLabels: {tier: gold}}");
    assertThat(apply(policy).out()).contains("a posted", "fail: 2,");
    assertThat(plane.kubectl("get", "configmaps", "-n", "shop")).doesNotContain("posted");
  }

  @Test
  void whatCannotBeListedFailsTheRun() {
    String team = Samples.policy("team", "ConfigMap", Samples.TEAM);
    plane.kubectl("create", "serviceaccount", "nobody");
    Path unprivileged = plane.kubeconfig(plane.kubectl("create", "token", "nobody").strip());
    Run run = apply(team, "--kubeconfig", unprivileged);
    assertThat(run.err()).contains("the cluster does not list configmaps");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(apply(team, "--context", "other").err()).contains("no context `other`");
  }
}
