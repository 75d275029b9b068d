package dev.pratique.quickstart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class QuickstartTest {
  @Test
  void checksTheSampleManifests() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Quickstart.check(Path.of("policies"), Path.of("manifests"), new PrintStream(out, true, UTF_8));

    assertThat(out.toString(UTF_8).lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("CREATE Pod/shop/web is allowed"),
            line -> assertThat(line).contains("patch", "safe-to-evict"),
            line -> assertThat(line).isEqualTo("CREATE Deployment/shop/search is denied"),
            line -> assertThat(line).contains("workloads.yaml:29:32 [ENFORCE]", "at most 2Gi"),
            line -> assertThat(line).contains("patch", "/spec/template/metadata/annotations"),
            line -> assertThat(line).isEqualTo("CREATE Pod/kube-system/dns is allowed"),
            line -> assertThat(line).contains("[AUDIT]", "Set CPU and memory limits"));
  }
}
