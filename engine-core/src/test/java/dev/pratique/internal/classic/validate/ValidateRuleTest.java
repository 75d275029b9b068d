package dev.pratique.internal.classic.validate;

import static dev.pratique.Fixtures.compile;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.result;
import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Fixtures;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidateRuleTest {
  private static final JsonNode POD =
      pod("containers: [{name: a, image: 'a:1'}, {name: b, image: 'b:latest'}]");

  @Test
  void namesTheFailingPathAfterTheMessage() {
    RuleResult result =
        result(
            """
        validate:
          message: Pin the images of {{ request.object.metadata.name }}
          pattern: {spec: {containers: [{image: '!*:latest'}]}}
        """,
            POD);
    assertThat(result.status()).isEqualTo(Status.FAIL);
    assertThat(result.message())
        .isEqualTo(
            "validation error: Pin the images of web. rule r failed at path /spec/containers/1/image/");
    assertThat(result.violations())
        .singleElement()
        .hasToString("/spec/containers/1/image: wanted \"!*:latest\", found \"b:latest\"");
  }

  @Test
  void substitutesVariablesIntoPatterns() {
    String rule = "validate: {pattern: {metadata: {name: '%s{{ request.object.metadata.name }}'}}}";
    assertThat(result(rule.formatted(""), POD).message()).isEqualTo("validation rule 'r' passed.");
    assertThat(result(rule.formatted("!"), POD).status()).isEqualTo(Status.FAIL);
  }

  @Test
  void reportsAVariableThatFailsInAPattern() {
    RuleResult result =
        result("validate: {anyPattern: [{kind: Pod}, {kind: '{{ request.object.zz }}'}]}", POD);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message())
        .startsWith(
            "variable substitution failed: failed to resolve request.object.zz at path /1/kind: ");
  }

  @Test
  void keepsTheFailureWhenTheMessageCannotBeBuilt() {
    RuleResult result =
        result("validate: {message: '{{ request.object.zz }}', pattern: {kind: Job}}", POD);
    assertThat(result.status()).isEqualTo(Status.FAIL);
    assertThat(result.message())
        .isEqualTo(
            "validation error: variables substitution error in rule r execution error: resource value 'Pod' does not match 'Job' at path /kind/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      [{kind: Job}, {kind: Pod}]   # PASS # validation rule 'r' anyPattern[1] passed.
      [{(kind): Job}, {kind: Job}] # FAIL # validation error: rule r[1] failed at path /kind/
      [{<(kind): Job}]             # SKIP # rule r[0] skipped: global anchor mismatch: resource value 'Pod' does not match 'Job' at path /kind/
      """)
  void triesEachAlternative(String alternatives, Status status, String message) {
    RuleResult result = result("validate: {anyPattern: " + alternatives + "}", POD);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message()).isEqualTo(message);
  }

  @Test
  void joinsTheMessagesOfTheConditionsThatDeny() {
    RuleResult result =
        result(
            """
        validate:
          message: Denied
          deny:
            conditions:
              any:
              - {key: 1, operator: Equals, value: 2, message: not this}
              - {key: '{{ request.object.kind }}', operator: Equals, value: Pod, message: 'a {{ request.object.kind }}'}
              - {key: '{{ request.object.zz }}', operator: Equals, value: 1}
              all:
              - {key: 1, operator: Equals, value: 1, message: always}
        """,
            POD);
    assertThat(result.message()).isEqualTo("Denied; a Pod; always");
    assertThat(result.violations())
        .singleElement()
        .hasToString("/kind: denied, since \"Pod\" Equals \"Pod\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      {}                                                        # FAIL
      {conditions: {all: []}}                                   # FAIL
      {conditions: {any: []}}                                   # PASS
      {conditions: [{key: 1, operator: Equals, value: 2}]}      # PASS
      {conditions: [{key: "{{request.zz}}", operator: Equals, value: a}]} # ERROR
      """)
  void deniesUnlessAConditionSaysOtherwise(String deny, Status status) {
    assertThat(result("validate: {deny: " + deny + "}", POD).status()).isEqualTo(status);
  }

  @Test
  void skipsWithTheMessagesOfUnmetPreconditions() {
    RuleResult result =
        result(
            """
        preconditions:
          all:
          - {key: 1, operator: Equals, value: 1, message: met}
          - {key: 1, operator: Equals, value: 2, message: unmet}
        validate: {deny: {}}
        """,
            POD);
    assertThat(result.status()).isEqualTo(Status.SKIP);
    assertThat(result.message()).isEqualTo("preconditions not met; unmet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      {pattern: {kind: Job}}                                                  # 0
      {anyPattern: [{kind: Job}]}                                             # 0
      {deny: {}}                                                              # 1
      {foreach: [{list: request.oldObject.spec.containers, pattern: {a: 1}}]} # 1
      """)
  void matchesNoPatternWithAResourceThatIsDeleted(String validate, int failures) {
    Decision decision =
        compile(policy("Pod", "validate: " + validate)).evaluate(Request.delete(POD));
    assertThat(decision.results())
        .hasSize(failures)
        .allMatch(result -> result.status() == Status.FAIL);
  }

  @Test
  void quotesNothingFromASecretInAViolation() {
    JsonNode secret =
        yaml("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: aHVzaA==}}");
    assertThat(result("validate: {pattern: {data: {key: x}}}", secret).violations())
        .singleElement()
        .hasToString("/data/key: wanted <hidden>, found <hidden>");
  }

  @Test
  void explainsConditionsAndViolations() {
    PolicySet policies =
        compile(
            policy(
                "Pod",
                """
        preconditions: {all: [{key: '{{ request.operation }}', operator: NotEquals, value: DELETE}]}
        validate: {pattern: {kind: Job}}
        """));
    Decision decision =
        policies.evaluate(Request.create(POD), EvaluationOptions.defaults().withExplanation());
    assertThat(decision.explanation().orElseThrow().steps())
        .map(Explanation.Step::text)
        .contains(
            "preconditions.all[0]: \"CREATE\" NotEquals \"DELETE\" is true",
            "/kind: wanted \"Job\", found \"Pod\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{pattern: {spec: {text: '{{ request.object.spec.wildcard }}'}}}",
        "{deny: {conditions: [{key: '{{ request.object.spec.text }}', operator: Equals, value: '{{ request.object.spec.wildcard }}'}]}}"
      })
  void stopsACostlyWildcardThatComesFromTheResource(String validate) {
    ObjectNode pod = pod("{}").deepCopy();
    pod.putObject("spec")
        .put("text", "a".repeat(400_000))
        .put("wildcard", "*" + "a".repeat(200_000) + "b");
    RuleResult result = result("validate: " + validate, pod);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains("(limit: ");
  }

  @Test
  void aNumberInPlaceOfAMapIsNamedAsKyvernoNamesIt() {
    String rule =
        "validate: {message: '{{ request.object.absent }}', pattern: {spec: {priority: {a: b}}}}";

    assertThat(Fixtures.result(rule, Fixtures.pod("priority: 30")).message())
        .endsWith("Expected map[string]interface {}, found float64");
  }

  @Test
  void aMessageThatIsOneVariableMayBeAList() {
    String rule = "validate: {message: '{{ request.object.spec.names }}', pattern: {spec: {a: b}}}";

    assertThat(Fixtures.result(rule, Fixtures.pod("names: [x]")).status()).isEqualTo(Status.FAIL);
  }

  @Test
  void metadataOfAnotherTypeFailsThePattern() {
    String rule = "validate: {pattern: {spec: {metadata: {labels: {app: web}}}}}";

    assertThat(Fixtures.result(rule, Fixtures.pod("metadata: text")).status())
        .isEqualTo(Status.FAIL);
    assertThat(Fixtures.result(rule, Fixtures.pod("metadata: {labels: {app: [1]}}")).status())
        .isEqualTo(Status.FAIL);
  }

  @Test
  void aReferenceThatLeadsNowhereIsRefused() {
    assertThat(
            Fixtures.diagnostics(Fixtures.policy("Secret", "validate: {pattern: {a: $(./../b)}}")))
        .filteredOn(Diagnostic::isError)
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo("invalid-expression");
              assertThat(problem.position().line()).isEqualTo(9);
              assertThat(problem.message()).startsWith("a reference leads nowhere in the rule");
              assertThat(problem.help()).isEqualTo("write `\\$(` for a literal `$(`");
            });
  }

  @Test
  void aReferenceBelowAnAnchorIsResolved() {
    String rule = "validate: {pattern: {=(spec): {a: $(./../b), b: x}}}";

    assertThat(Fixtures.result(rule, Fixtures.pod("{a: x, b: x}")).status()).isEqualTo(Status.PASS);
  }
}
