package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConvertCommandTest extends Workspace {
  private static final String NO_TTY =
      "validate: {message: no tty, pattern: {spec: {containers: [{X(tty): 'null'}]}}}";
  private static final String EXCEPTION =
      """
      apiVersion: kyverno.io/v2
      kind: PolicyException
      metadata: {name: shell}
      spec:
        exceptions: [{policyName: p, ruleNames: [r]}]
        match: {any: [{resources: {kinds: [Pod], names: [shell]}}]}
      """;

  private Path pods(int count) {
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: c, image: i, tty: true}]}}\n";
    return file(
        "pods.yaml",
        IntStream.range(0, count)
            .mapToObj(i -> pod.formatted(i == 0 ? "shell" : "pod-" + i))
            .collect(Collectors.joining("---\n")));
  }

  @Test
  void takesPoliciesExceptionsAndTestsThroughTheMove() {
    Path old = file("old/exception.yaml", EXCEPTION).getParent();
    file("old/p.yaml", read(policy("p", NO_TTY)));
    Path converted = folder.resolve("new");

    Run run = Run.of("convert", old, "--output", converted, "--resource", pods(2), "--tests");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("converted 1 of 1 rules");
    assertThat(Run.of("test", converted).out()).endsWith(" tests passed and 0 tests failed\n");
    assertThat(Run.of("compare", old, converted, "-r", pods(2)).out())
        .isEqualTo("0 of 2 resources differ\n");
    assertThat(Run.of("lint", "--strict", converted, old.resolve("exception.yaml")).exitCode())
        .isZero();
    assertThat(
            relative(
                Run.of("lint", converted.resolve("p.yaml"), old.resolve("exception.yaml")).err()))
        .contains(
            "exception.yaml:5:17 warning[suspicious] this exception does not apply to ValidatingPolicy `p`");
  }

  @Test
  void exitsWithOneAndPrintsTheResourceThatDiffers() {
    Run run =
        Run.of(
            "convert",
            policy(
                "p",
                "mutate: {patchStrategicMerge: {spec: {+(hostname): '{{ request.object.spec.subdomain }}'}}}"),
            "-o",
            folder.resolve("new"));
    assertThat(run.exitCode()).isOne();
    assertThat(relative(run.out()))
        .startsWith("p.yaml:7:5 p/r is left out: on CREATE of the resource below")
        .contains("\n    kind: Pod\n");
    assertThat(folder.resolve("new/p.classic.yaml")).exists();
  }

  @Test
  void overwritesNothingAndWritesNothingForBadInput() {
    assertThat(Run.of("convert", policy("p", NO_TTY), "-o", folder).err()).contains("is not empty");
    assertThat(Run.of("convert", pods(1), "-o", folder.resolve("new")).err())
        .contains("there is no classic policy");
    assertThat(Run.of("convert", file("broken.yaml", "a: ["), "-o", folder.resolve("new")).err())
        .contains("broken.yaml:1");
    assertThat(folder.resolve("new")).doesNotExist();
  }

  @Test
  void comparePairsAConversionWithItsRule() {
    Path old = policy("p", NO_TTY);
    Run.of("convert", old, "-o", folder.resolve("new"));
    Path enforcing =
        file(
            "enforcing.yaml",
            read(folder.resolve("new/p.yaml"))
                .replace("[Audit]", "[Deny]")
                .replace("name: p\n", "name: no-tty\n"));

    String report = relative(Run.of("compare", old, enforcing, "-r", pods(50)).out());

    assertThat(report)
        .startsWith("p\n     50  r => no-tty: flags -> denies\n")
        .contains("Pod default/shell: flagged -> denied\n  p: flags -> denies: no tty\n")
        .hasLineCount(13);
    assertThat(Run.of("compare", old, enforcing, "-r", pods(50), "--policy", "p").out())
        .contains("pod-49");
    assertThat(Run.of("compare", old, enforcing, "-r", pods(50), "--policy", "q").err())
        .contains("neither set has a policy `q`");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
