package dev.pratique.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Checks what {@code helm template} prints. A tool would pass the output stream of that process.
 */
class HelmChartTest {
  private static final String RESERVED_NAMESPACE =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: reserved-namespace}
      spec:
        rules:
          - name: not-in-default
            match: {any: [{resources: {namespaces: [default], kinds: [Deployment, ClusterRole]}}]}
            validate:
              message: "{{ request.object.metadata.namespace }} is not for {{ request.object.kind }}s."
              deny: {}
      """;

  static List<String> check(PolicySet policies, InputStream helmOutput, String namespace) {
    List<String> findings = new ArrayList<>();
    for (Manifest manifest : Manifests.stream("chart", helmOutput).read()) {
      Request request = Request.create(manifest).withDefaultNamespace(namespace);
      for (RuleResult problem : policies.evaluate(request).problems()) {
        findings.add(manifest.positionOf(problem.path().orElse("")) + " " + problem.message());
      }
    }
    return findings;
  }

  private static List<String> install(Manifests policies, String namespace) throws IOException {
    try (InputStream rendered = HelmChartTest.class.getResourceAsStream("/helm-template.yaml")) {
      return check(PolicyEngine.create().compile(policies).orElseThrow(), rendered, namespace);
    }
  }

  @Test
  void pointsAtTheOffendingLine() throws IOException {
    assertThat(install(Manifests.of(Path.of("policies")), "shop"))
        .singleElement()
        .asString()
        .startsWith("chart:28:15 ")
        .contains("at most 2Gi");
  }

  @Test
  void putsOnlyNamespacedResourcesInTheReleasesNamespace() throws IOException {
    assertThat(install(Manifests.text(RESERVED_NAMESPACE), "shop")).isEmpty();
    assertThat(install(Manifests.text(RESERVED_NAMESPACE), "default"))
        .containsExactly("chart:12:1 default is not for Deployments.");
  }
}
