package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompareCommandTest extends Workspace {
  private Run compare(String oldRule, String newRule, String... flags) {
    Stream<Object> arguments =
        Stream.of(
            "compare",
            policy("old", oldRule),
            policy("new", newRule),
            "--resource",
            file("pods.yaml", pod("small", "1Gi") + pod("large", "2Gi")));
    return Run.of(Stream.concat(arguments, Stream.of(flags)).toArray());
  }

  @Test
  void exitsWithZeroIfNothingDiffers() {
    assertThat(compare(LIMITS, LIMITS)).isEqualTo(new Run(0, "0 of 2 resources differ\n", ""));
  }

  @Test
  void listsTheResourcesWithAnotherVerdict() {
    Run run = compare(LIMITS, LIMITS.replace("2Gi", "1Gi"));
    assertThat(run.exitCode()).isOne();
    assertThat(relative(run.out()))
        .startsWith("new\n      1  (none) => r: allows -> flags\n")
        .contains("pods.yaml:9:1 Pod default/large: allowed -> flagged\n  new: allows -> flags: ")
        .endsWith("1 of 2 resources differ\n");
  }

  @Test
  void writesJson() {
    JsonNode json = compare(LABEL, LABEL.replace("none", "some"), "--output-format", "json").json();
    assertThat(json.get("compared").asInt()).isEqualTo(2);
    assertThat(json.findValuesAsText("patchDiffers")).containsExactly("true", "true");
  }

  @Test
  void comparesNothingWithAnInvalidPolicy() {
    Run run = compare(LIMITS, "validate: {patern: {}}");
    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("try `pattern`");
  }

  @Test
  void doesNotCallNothingAnAgreement() {
    Path policy = policy("p", LIMITS);
    assertThat(Run.of("compare", policy, policy, "-r", file("none.yaml", "")).exitCode()).isOne();
    assertThat(Run.of("compare", policy, policy, "-r", file("broken.yaml", "a: [")).exitCode())
        .isOne();
    assertThat(
            Run.of(
                    "compare",
                    policy,
                    policy,
                    "-r",
                    file("other.yaml", "{apiVersion: v1, kind: Service}"))
                .out())
        .contains("no rule of either set matched 1");
  }
}
