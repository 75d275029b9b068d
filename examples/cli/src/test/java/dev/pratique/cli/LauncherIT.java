package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The script beside the packaged jar, run on the benchmarks' inputs. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
  private static final Path WORKLOADS = Path.of("../../benchmarks/workloads");
  private static final Path LAUNCHER = Path.of("target/pratique").toAbsolutePath();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"pod-security.yaml", "pod-security-cel.yaml"})
  void itPassesOnArgumentsAndTheExitCode(String policies) throws Exception {
    String pod = Files.readString(WORKLOADS.resolve("pod.json"));
    Path root =
        Files.writeString(
            folder.resolve("as root.json"),
            pod.replaceFirst("\"runAsUser\": \\d+", "\"runAsUser\": 0"));

    Process run = apply(LAUNCHER, policies, root);

    assertThat(output(run)).startsWith("{").contains("\"pass\":16,\"fail\":1");
    assertThat(run.waitFor()).isEqualTo(1);
  }

  @Test
  void itFindsTheJarThroughALink() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("pratique"), LAUNCHER);

    Process run = apply(link, "mutate.yaml", WORKLOADS.resolve("pod.json"));

    assertThat(output(run)).contains("\"fail\":0", "\"error\":0");
    assertThat(run.waitFor()).isZero();
  }

  private static Process apply(Path launcher, String policies, Path resource) throws Exception {
    return new ProcessBuilder(
            launcher.toString(),
            "apply",
            WORKLOADS.resolve(policies).toString(),
            "--resource=" + resource,
            "--policy-report",
            "--output-format=json")
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static String output(Process run) throws Exception {
    return new String(run.getInputStream().readAllBytes(), UTF_8);
  }
}
