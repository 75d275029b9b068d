package dev.pratique.internal.classic.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.pratique.Fixtures;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PolicyChecksTest {
  private static final int SPEC_LINE = 5;
  private static final String SPEC_INDENT = "  ";

  @TestFactory
  Stream<DynamicTest> reportsWhatKyvernoRefuses() throws IOException {
    return CaseFiles.tests(
        Resources.getResource(PolicyChecksTest.class, "cases.txt"), PolicyChecksTest::diagnostics);
  }

  private static List<String> diagnostics(String kindAndSpec) {
    String[] parts = kindAndSpec.split(" ", 2);
    String version = parts[0].equals("ClusterPolicy") || parts[0].equals("Policy") ? "v1" : "v2";
    String document =
        "apiVersion: kyverno.io/%s\nkind: %s\nmetadata: {name: p}\nspec:\n%s"
            .formatted(version, parts[0], SPEC_INDENT + parts[1]);
    return Fixtures.diagnostics(document).stream()
        .filter(found -> !found.code().equals(Code.MISSING_EXTENSION.id()))
        .map(
            found -> {
              assertThat(found.position().line()).isEqualTo(SPEC_LINE);
              int column = found.position().column() - SPEC_INDENT.length();
              return found
                  .toString()
                  .replace(found.position().toString(), Integer.toString(column));
            })
        .toList();
  }

  @Test
  void aPolicyThatReadsTheUserStaysOutOfBackgroundScans() {
    String policy =
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          rules:
          - name: r
            match: {any: [{resources: {kinds: [Pod]}}]}
            mutate:
              targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: log}]
              patchStrategicMerge: {data: {by: "{{ %s }}"}}
        """;

    assertThat(
            Fixtures.compile(policy.formatted("request.userInfo.username"))
                .policies()
                .get(0)
                .appliesInBackground())
        .isFalse();
    assertThat(
            Fixtures.compile(policy.formatted("request.object.spec.serviceAccountName"))
                .policies()
                .get(0)
                .appliesInBackground())
        .isTrue();
  }

  @Test
  void saysWhichFindingsAClusterRefuses() {
    String policy =
        Fixtures.policy(
                "Pod/exec",
                "validate: {deny: {conditions: [{key: a, operator: In, value: '{{ request.userInfo }}'}]}}")
            .replace("background: false", "background: true");

    assertThat(Fixtures.diagnostics(policy))
        .map(
            found ->
                found.code() + " " + found.isError() + " " + ((Problem) found).clusterRefusal())
        .containsExactly(
            "needs-admission false Optional[]",
            "deprecated false Optional.empty",
            "needs-admission true Optional[variable {{request.userInfo}} is not allowed]");
  }

  @Test
  void theManualHasARowForEveryCodeAndNoOther() throws IOException {
    List<String> documented =
        Files.readAllLines(Path.of("../docs/reference/diagnostics.md")).stream()
            .takeWhile(line -> !line.startsWith("## What"))
            .filter(line -> line.startsWith("| `"))
            .map(line -> line.substring(3, line.indexOf('`', 3)))
            .toList();

    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(Arrays.stream(Code.values()).map(Code::id).toList());
  }
}
