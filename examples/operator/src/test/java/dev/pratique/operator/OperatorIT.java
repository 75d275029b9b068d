package dev.pratique.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example's jar against a real API server. */
class OperatorIT {
  private static final String WEB_APP =
      """
      apiVersion: example.pratique.dev/v1
      kind: WebApp
      metadata: {name: shop}
      spec: {image: "%s"}
      """;

  @Test
  void aDeniedDeploymentIsExplainedAndAnAllowedOneIsAppliedAsMutated(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path definition = Corpus.path("kyverno-1.19/crds/kyverno/kyverno.io_clusterpolicies.yaml");
    try (ControlPlane plane = ControlPlane.start()) {
      plane.kubectl("create", "-f", definition.toString(), "-f", "deploy/webapps.yaml");
      plane.awaitDefinitions();
      plane.kubectl("create", "-f", "deploy/policy.yaml");
      plane.apply(WEB_APP.formatted("shop:latest"));

      Path log = folder.resolve("log");
      Process operator = start(plane, log);
      try {
        plane.await("a refusal", () -> !operator.isAlive() || status(plane).contains("false"));
        assertThat(status(plane)).as(Files.readString(log)).contains("Name a version");
        assertThat(plane.kubectl("get", "deployments", "-o", "name")).isEmpty();

        plane.apply(WEB_APP.formatted("shop:1.4"));
        plane.await("an approval", () -> status(plane).contains("\"allowed\":true"));
        assertThat(plane.kubectl("get", "deployment", "shop", "-o", "yaml"))
            .contains("image: shop:1.4", "automountServiceAccountToken: false", "kind: WebApp");
      } finally {
        operator.destroyForcibly().waitFor();
      }
    }
  }

  private static Process start(ControlPlane plane, Path log) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder command =
        new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-jar", "target/operator.jar");
    command.environment().put("KUBECONFIG", plane.kubeconfig().toString());
    return command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  private static String status(ControlPlane plane) {
    return plane.kubectl("get", "webapp", "shop", "-o", "jsonpath={.status}");
  }
}
