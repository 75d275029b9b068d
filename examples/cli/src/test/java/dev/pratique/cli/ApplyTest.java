package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest extends Workspace {
  @Test
  void showsEachViolationWithItsLine() {
    Run run =
        Run.of(
            "apply",
            policy("limits", LIMITS),
            "-r",
            file("pods.yaml", pod("good", "1Gi") + pod("bad", "3Gi")));
    assertThat(relative(run.out()))
        .startsWith(
            """
            pods.yaml:15:5 fail limits/r on default/Pod/bad
                validation error: at most 2Gi. rule r failed at path /spec/containers/0/memory/
                pods.yaml:15:5 /spec/containers/0/memory:""")
        .endsWith("\n\npass: 1, fail: 1, warn: 0, error: 0, skip: 0\n");
    assertThat(run.err()).isEmpty();
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "1Gi,--warn-exit-code=3,0",
    "3Gi,--audit-warn,0",
    "3Gi,--audit-warn=true --warn-exit-code 3,3",
    "3Gi,--audit-warn=false --warn-exit-code 3,1",
    "1Gi,--warn-no-pass --warn-exit-code 3 --remove-color -v 2 --continue-on-error=false,0"
  })
  void exitsAsKyvernoDoes(String memory, String flags, int exitCode) {
    Object[] arguments =
        ("apply\0" + policy("limits", LIMITS) + "\0-r\0-\0" + flags.replace(' ', '\0'))
            .split("\0", -1);
    assertThat(Run.withInput(pod("a", memory), arguments).exitCode()).isEqualTo(exitCode);
  }

  @Test
  void canWarnWhenNothingPassed() {
    Run run =
        Run.withInput(
            "kind: Service",
            "apply",
            policy("limits", LIMITS),
            "-r",
            "-",
            "--warn-no-pass",
            "--warn-exit-code",
            4);
    assertThat(run.exitCode()).isEqualTo(4);
    assertThat(run.err()).startsWith("note: no rule applied to any resource");
  }

  @Test
  void reportsOnTheRestWhenInputsAreBroken() {
    Path resources =
        file("pods.yaml", "a: [\n---\nno: kind\n---\n" + pod("no", "1Gi") + pod("good", "1Gi"));
    Run run =
        Run.of(
            "apply",
            policy("limits", LIMITS),
            policy("broken", "validate: {patern: {}}"),
            "-r",
            resources + "," + folder.resolve("gone.yaml"));
    assertThat(relative(run.err()))
        .contains("broken.yaml:9:16 error[unknown-field] `patern`")
        .containsSubsequence(
            "pods.yaml:2:1 error[invalid-yaml]",
            "pods.yaml:3:1 error[missing-field] the document has no `kind`",
            "pods.yaml:7:12 error[wrong-type] `name` has to be a text",
            "gone.yaml error[unreadable-file]");
    assertThat(run.out()).endsWith("\npass: 1, fail: 0, warn: 0, error: 1, skip: 0\n");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void leavesOutWhatIsNoPolicyButSaysSo() {
    policy("limits", LIMITS);
    Path pods = file("pods.yaml", pod("good", "1Gi"));
    Run run = Run.of("apply", folder, "-r", pods);
    assertThat(relative(run.err()))
        .isEqualTo("note: left out documents that are not policies, in pods.yaml\n");
    assertThat(run.exitCode()).isZero();
    Run swapped = Run.of("apply", pods, "-r", folder);
    assertThat(relative(swapped.err())).endsWith("error: there is no policy in pods.yaml\n");
    assertThat(swapped.exitCode()).isEqualTo(1);
  }

  @Test
  void keepsTheOrderOfManyResources() {
    List<String> names = IntStream.range(0, 1000).mapToObj(i -> "p" + i).toList();
    String pods =
        names.stream().map(name -> pod(name, name.length() + "Gi")).collect(Collectors.joining());
    Run run =
        Run.withInput(
            pods, "apply", policy("limits", LIMITS), "-r", "-", "-p", "--output-format", "json");
    assertThat(run.json().get("results").findValuesAsText("name")).isEqualTo(names);
    assertThat(run.json().get("summary").toString())
        .isEqualTo("{\"pass\":10,\"fail\":990,\"warn\":0,\"error\":0,\"skip\":0}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-r x --polcy-report|Unknown option",
        "-r x --output-format xml|Invalid value for option '--output-format'",
        "-r x --set a|--set takes NAME=VALUE",
        "-r x -i -p|both need standard output",
        "-r -,-|can be read only once",
        "-r x --trusted-root gone.json|--trusted-root gone.json: no such file",
        "-p|there is nothing to check"
      })
  void refusesClearly(String flags, String message) {
    Run run =
        Run.of(
            (Object[])
                ("apply\0" + policy("limits", LIMITS) + "\0" + flags.replace(' ', '\0'))
                    .split("\0", -1));
    assertThat(run.err()).startsWith("error: ").contains(message);
    assertThat(run.out()).isEmpty();
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void keepsEscapeSequencesOffTheTerminal() {
    Run run =
        Run.withInput(pod("\"a\\e[2J\\nb\"", "3Gi"), "apply", policy("limits", LIMITS), "-r", "-");
    assertThat(run.out()).contains("on default/Pod/a\uFFFD[2J b\n").doesNotContain("\033");
  }
}
