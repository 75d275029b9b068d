package dev.pratique.internal.classic.lint.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.Linter;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.classic.lint.CaseFiles;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class RuleLintTest {
  private static final Linter LINTER = PolicyEngine.create().linter();
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: p}
      spec:
        background: false
        rules:
        - name: r
          match: {any: [{resources: {kinds: %s}}]}
          %s
      """;

  @TestFactory
  Stream<DynamicTest> findsEachKindOfMistake() throws IOException {
    return CaseFiles.tests(
        Resources.getResource(RuleLintTest.class, "cases.txt"), RuleLintTest::findings);
  }

  private static List<String> findings(String kindsAndBody) {
    String[] parts = kindsAndBody.replace(" ; ", "\n    ").split(" -> ", 2);
    return LINTER
        .compile(Manifests.text(POLICY.formatted(parts[0], parts[1])))
        .diagnostics()
        .stream()
        .map(RuleLintTest::describe)
        .toList();
  }

  private static String describe(Diagnostic found) {
    String atCaret = found.sourceLine().orElseThrow().substring(found.position().column() - 1);
    return found
        .toString()
        .replace(
            found.position().toString(),
            "<" + atCaret.substring(0, Math.min(8, atCaret.length())) + ">");
  }

  @Test
  void aDefinitionAmongThePoliciesGivesItsKindsSchema() {
    String definition =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          versions:
          - name: v1
            schema: {openAPIV3Schema: {properties: {spec: {type: object, properties: {colour: {type: string}}}}}}
        """;
    Manifests policy =
        Manifests.text(
            POLICY.formatted("[Widget]", "validate: {pattern: {spec: {=(color): red}}}")
                + "---\n"
                + POLICY.formatted("[Widgit]", "validate: {deny: {}}").replace(": p}", ": q}"));
    assertThat(LINTER.compile(policy).diagnostics()).isEmpty();
    assertThat(LINTER.compile(policy, Manifests.text(definition)).diagnostics())
        .extracting(Diagnostic::help)
        .containsExactly("try `colour`", "try `Widget`");
  }

  @Test
  void cleanupPoliciesAndExceptionsAreCheckedToo() {
    String documents =
        """
        apiVersion: kyverno.io/v2
        kind: ClusterCleanupPolicy
        metadata: {name: c}
        spec:
          schedule: '@daily'
          match: {any: [{resources: {kinds: [Deployment]}}]}
          conditions: {all: [{key: '{{ target.spec.replica }}', operator: Equals, value: 0}]}
        ---
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: e}
        spec:
          exceptions: [{policyName: p, ruleNames: [r]}]
          match: {any: [{resources: {kinds: [Pods]}}]}
        """;
    assertThat(LINTER.compile(Manifests.text(documents)).diagnostics())
        .extracting(Diagnostic::help)
        .containsExactly("try `replicas`", "try `Pod`");
  }

  @Test
  void compilingAloneGivesNoneOfTheseWarnings() {
    String policy =
        POLICY.formatted("[Pod]", "validate: {pattern: {spec: {=(hostNetwrk): false}}}");
    assertThat(PolicyEngine.create().compile(Manifests.text(policy)).diagnostics()).isEmpty();
  }

  @Test
  void thePublicLibraryRaisesNoAlarm() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Corpus.path("suites/policy-library"))) {
      files = all.filter(file -> file.toString().endsWith(".yaml")).toList();
    }
    Manifests policies =
        Manifests.of(files.toArray(Path[]::new))
            .filter(each -> each.tree().path("apiVersion").asText().startsWith("kyverno.io/"));
    Compilation linted = LINTER.compile(policies);
    assertThat(linted.policies().policies()).hasSizeGreaterThan(200);
    assertThat(linted.diagnostics().stream().map(Diagnostic::toString))
        .isSubsetOf(
            PolicyEngine.create().compile(policies).diagnostics().stream()
                .map(Diagnostic::toString)
                .toList());
  }
}
