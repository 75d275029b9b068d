package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class OutputFilesTest extends Workspace {
  private static final String GENERATE =
      "generate: {apiVersion: v1, kind: ConfigMap, name: '{{request.object.metadata.name}}', namespace: default, data: {data: {a: b}}}";

  private static List<String> contents(Manifests manifests) {
    return manifests.read().stream()
        .map(Manifest::tree)
        .map(
            tree ->
                tree.get("kind").asText()
                    + " "
                    + tree.at("/metadata/name").asText()
                    + " "
                    + tree.at("/metadata/labels/team").asText("-"))
        .toList();
  }

  @Test
  void writesFilesAsKyvernoNamesThemAndReplacesOldOnes() {
    Path pods = file("in/pods.yaml", pod("a", "1Gi") + pod("b", "1Gi"));
    Path out = folder.resolve("in/out");
    for (int i = 0; i < 2; i++) {
      Run run =
          Run.of(
              "apply",
              policy("label", LABEL),
              policy("copy", GENERATE),
              "-r",
              pods.getParent(),
              "-o",
              out);
      assertThat(run.out()).isEqualTo("\npass: 4, fail: 0, warn: 0, error: 0, skip: 0\n");
    }
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("a-mutated.yaml", "b-mutated.yaml", "copy-generated.yaml");
    assertThat(contents(Manifests.of(out)))
        .containsExactly("Pod a none", "Pod b none", "ConfigMap a -", "ConfigMap b -");
  }

  @Test
  void writesOneFileOrStandardOutput() {
    String input = pod("a", "1Gi") + "{kind: Service, metadata: {name: s}}";
    Run.withInput(
        input, "apply", policy("label", LABEL), "-r", "-", "-o", folder.resolve("new/all.yaml"));
    assertThat(contents(Manifests.of(folder.resolve("new/all.yaml"))))
        .containsExactly("Pod a none", "Service s -");
    Run piped = Run.withInput(input, "apply", policy("label", LABEL), "-r", "-", "--stdin");
    assertThat(contents(Manifests.text(piped.out()))).containsExactly("Pod a none", "Service s -");
    assertThat(piped.err()).contains("pass: 1");
    assertThat(Run.withInput(input, "apply", policy("label", LABEL), "-r", "-").out())
        .doesNotContain("team");
    assertThat(
            Run.withInput(input, "apply", policy("label", LABEL), "-r", "-", "--show-resources")
                .out())
        .startsWith("# mutated: default/Pod/a\n")
        .contains("team: none")
        .doesNotContain("Service");
  }

  @Test
  void aNameCannotLeadOutOfTheFolder() {
    Run.withInput(
        pod("../up", "1Gi"),
        "apply",
        policy("label", LABEL),
        "-r",
        "-",
        "-o",
        folder.resolve("out"));
    assertThat(folder.resolve("out").toFile().list()).containsExactly(".._up-mutated.yaml");
  }

  @Test
  void neverOverwritesABaselineOrAKubeconfig() {
    Path pods = file("pods.yaml", pod("a", "1Gi"));
    Path kept = file("kept.yaml", "# Nothing yet.");
    for (String flag : new String[] {"--baseline", "--write-baseline", "--kubeconfig"}) {
      Run run = Run.of("apply", policy("label", LABEL), "-r", pods, flag, kept, "-o", kept);
      assertThat(run.err()).as(flag).contains("--output would overwrite the input");
      assertThat(kept).hasContent("# Nothing yet.");
    }
    Path fresh = folder.resolve("fresh.yaml");
    Run run =
        Run.of("apply", policy("label", LABEL), "-r", pods, "--write-baseline", fresh, "-o", fresh);
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void neverOverwritesTheFileBehindStandardInput() throws Exception {
    Path pods = file("pods.yaml", pod("a", "1Gi"));
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "apply",
                policy("label", LABEL).toString(),
                "--resource=-",
                "--output=" + pods)
            .redirectInput(pods.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
        .contains("--output would overwrite the input");
    assertThat(child.waitFor()).isEqualTo(1);
    assertThat(pods).hasContent(pod("a", "1Gi"));
  }

  @Test
  void neverOverwritesAnInput() {
    Path pods = file("pods.yaml", pod("a", "1Gi"));
    Run run = Run.of("apply", policy("label", LABEL), "-r", pods, "-o", pods);
    assertThat(relative(run.err()))
        .isEqualTo("error: --output would overwrite the input pods.yaml\n");
    assertThat(pods).hasContent(pod("a", "1Gi"));
  }
}
