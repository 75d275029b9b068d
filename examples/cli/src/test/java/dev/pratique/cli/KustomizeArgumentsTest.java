package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.Programs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class KustomizeArgumentsTest extends Workspace {
  @Test
  void aChartIsCheckedOnlyAsItsKustomizationRendersIt() {
    Programs.find("helm");
    Programs.find("kustomize");
    file("app/charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    file("app/charts/shop/values.yaml", "memory: 4Gi\n");
    file("app/charts/shop/templates/pod.yaml", pod("a", "{{ .Values.memory }}"));
    file("app/kustomization.yaml", "helmCharts: [{name: shop, valuesInline: {memory: 1Gi}}]\n");
    Path policy = policy("p", LIMITS);
    Path app = folder.resolve("app");

    Run without = Run.of("apply", policy, "-r", app, "--render");
    assertThat(without.err()).contains("must specify --enable-helm");
    assertThat(without.exitCode()).isNotZero();

    Run with = Run.of("apply", policy, "-r", app, "--kustomize-argument=--enable-helm");
    assertThat(with.out()).as(with.err()).contains("pass: 1, fail: 0");
    assertThat(with.exitCode()).isZero();
  }
}
