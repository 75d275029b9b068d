package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class TestCommandTest extends Workspace {
  private void suite(String results) {
    policy("limits", LIMITS);
    file("pods.yaml", pod("small", "1Gi") + pod("large", "4Gi"));
    file(
        "kyverno-test.yaml",
        "policies: [limits.yaml]\nresources: [pods.yaml]\nresults:\n" + results);
  }

  private static String entry(String resource, String result) {
    return "- {policy: limits, rule: r, kind: Pod, resources: ['%s'], result: %s}\n"
        .formatted(resource, result);
  }

  @Test
  void printsATableAndKyvernosSummary() {
    suite(entry("small", "pass") + entry("large", "fail"));
    Run run = Run.of("test", folder, "--remove-color", "--require-tests");
    assertThat(run.exitCode()).isZero();
    assertThat(relative(run.out()))
        .isEqualTo(
            """
        kyverno-test.yaml
          ID  POLICY  RULE  RESOURCE   RESULT  REASON
          1   limits  r     Pod small  Pass    Ok
          2   limits  r     Pod large  Pass    Ok

        Test Summary: 2 tests passed and 0 tests failed
        """);
    assertThat(Run.of("test", folder, "--detailed-results").out())
        .contains("MESSAGE", "at most 2Gi");
  }

  @Test
  void explainsAFailureAndExitsWithOne() {
    suite(entry("small", "pass") + entry("large", "pass"));
    Run run = Run.of("test", folder);
    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains("Want pass, got fail", "/spec/containers/0/memory")
        .endsWith("Test Summary: 1 tests passed and 1 tests failed\n");
    assertThat(Run.of("test", folder, "--fail-only").out())
        .doesNotContain("small")
        .endsWith("Test Summary: 1 out of 2 tests failed\n");
    assertThat(Run.of("test", folder, "-t", "resource=small").exitCode()).isZero();
    assertThat(Run.of("test", folder, "--lenient").exitCode()).isOne();
  }

  @Test
  void onlyWarnsWhenLenient() {
    suite(entry("gone", "pass"));
    assertThat(Run.of("test", folder).exitCode()).isOne();
    Run run = Run.of("test", folder, "--lenient");
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("Warn", "1 of the tests compared nothing");
  }

  @Test
  void givesMachinesStandardOutputToThemselves() throws Exception {
    suite(entry("small", "pass") + entry("<a>&\"|", "pass"));
    Run json = Run.of("test", folder, "-o", "json");
    assertThat(json.json().findValuesAsText("RESULT")).containsExactly("Pass", "Fail");
    assertThat(json.err()).contains("Test Summary: 1 tests passed and 1 tests failed");
    assertThat(Run.of("test", folder, "-o", "yaml").out())
        .contains("RESULT: Fail")
        .doesNotContain("Summary");
    assertThat(Run.of("test", folder, "-o", "markdown").out())
        .contains("| 2 | limits | r | Pod \\<a>&\"\\| | Fail |");
    Document xml =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(
                new ByteArrayInputStream(
                    Run.of("test", folder, "-o", "junit").out().getBytes(UTF_8)));
    assertThat(xml.getDocumentElement().getAttribute("failures")).isEqualTo("1");
    assertThat(xml.getElementsByTagName("testcase").getLength()).isEqualTo(2);
    assertThat(xml.getElementsByTagName("failure").item(0).getTextContent()).contains("<a>&\"|");
  }

  @Test
  void reportsAndRequiresCoverage() {
    suite(entry("small", "pass"));
    file("pods.yaml", pod("small", "1Gi"));
    assertThat(Run.of("test", folder, "--coverage").out()).contains("Coverage: 1 of 2 cases (50%)");
    assertThat(Run.of("test", folder, "--min-coverage", 50).exitCode()).isZero();
    assertThat(Run.of("test", folder, "--min-coverage", 51).exitCode()).isOne();
  }

  @Test
  void failsWhereNothingCanBeRun() {
    assertThat(Run.of("test", folder))
        .returns(1, Run::exitCode)
        .extracting(Run::out)
        .asString()
        .contains("no kyverno-test.yaml");
    suite(entry("small", "pass"));
    for (List<String> flags :
        List.of(
            List.of("-t", "name=x"),
            List.of("--min-coverage", "101"),
            List.of("--trusted-root", "gone.json"))) {
      Run run = Run.of("test", folder, flags.get(0), flags.get(1));
      assertThat(run.exitCode()).isOne();
      assertThat(run.err()).startsWith("error: --");
    }
    assertThat(Run.of("test", folder, "-f", "other.yaml").exitCode()).isOne();
  }
}
