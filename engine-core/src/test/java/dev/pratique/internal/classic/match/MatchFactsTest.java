package dev.pratique.internal.classic.match;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Fixtures;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.match.Matcher;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rule's {@code match} and {@code exclude} tell the index, a webhook and the author. */
class MatchFactsTest {
  private static String policyText(String clauses) {
    return """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          background: false
          rules:
          - {name: r, validate: {deny: {}}, %s}
        """
        .formatted(clauses);
  }

  private static Policy policy(String clauses) {
    return Fixtures.compile(policyText(clauses)).policies().get(0);
  }

  private static Matcher matcher(Rule rule) {
    return ((CompiledRule) rule).matcher();
  }

  private static String describe(Rule.Trigger trigger) {
    return trigger.kind()
        + new TreeSet<>(trigger.operations())
        + (trigger.excludedOperations().isEmpty() ? "" : "-" + trigger.excludedOperations());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all | {kinds: [Secret]}    | {kinds: [Secret], operations: [UPDATE]} | Secret[UPDATE]
          any | {kinds: [Secret]}    | {kinds: [Secret], names: [a]}           | Secret[]
          any | {kinds: [Secret]}    | {kinds: [Service]}                      | Secret[] Service[]
          """)
  void severalFiltersAskForNoMoreRequestsThanCanMatch(
      String block, String first, String second, String triggers) {
    String match = "match: {%s: [{resources: %s}, {resources: %s}]}";

    Rule rule = policy(match.formatted(block, first, second)).rules().get(0);

    assertThat(rule.triggers().stream().map(MatchFactsTest::describe))
        .containsExactly(triggers.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          all: [{resources: {operations: [DELETE]}}]                              | Secret[]-[DELETE]
          all: [{resources: {operations: [DELETE]}}, {resources: {names: [a]}}]   | Secret[]
          any: [{resources: {operations: [DELETE]}}, {resources: {names: [a]}}]   | Secret[]-[DELETE]
          """)
  void anOperationIsKeptFromTheWebhookOnlyIfItIsExcludedForEveryResource(
      String exclude, String trigger) {
    Rule rule =
        policy("match: {resources: {kinds: [Secret]}}, exclude: {" + exclude + "}").rules().get(0);

    assertThat(rule.triggers().stream().map(MatchFactsTest::describe)).containsExactly(trigger);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          any | [a]    | [b] | a b
          any | [a]    | []  |
          any | ['a*'] | [b] |
          all | [a]    | []  | a
          """)
  void aRuleAndItsControllersRulesAreIndexedUnderFixedNamespaces(
      String block, String first, String second, String expected) {
    String filter = "{resources: {kinds: [Pod], namespaces: %s}}";
    List<Rule> rules =
        policy(
                "match: {%s: [%s, %s]}"
                    .formatted(block, filter.formatted(first), filter.formatted(second)))
            .rules();

    assertThat(rules)
        .hasSizeGreaterThan(1)
        .extracting(
            rule ->
                matcher(rule)
                    .namespaces()
                    .map(names -> names.stream().sorted().collect(Collectors.joining(" ")))
                    .orElse(null))
        .containsOnly(expected);
  }

  @Test
  void aNamespacedPolicyDoesNotMatchTheNamespaceThatHoldsIt() {
    String tenant =
        policyText("match: {resources: {kinds: [Namespace]}}")
            .replace("ClusterPolicy", "Policy")
            .replace("{name: p}", "{name: p, namespace: shop}");

    assertThat(
            Fixtures.compile(tenant)
                .evaluate(
                    Request.create("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
                .results())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          match: {resources: {kinds: [Pod]}}                                | false
          match: {resources: {kinds: [Pod]}, clusterRoles: [view]}          | true
          match: {resources: {kinds: [Pod]}}, exclude: {roles: ['shop:ci']} | true
          """)
  void aClauseAboutUsersMakesThePolicyDependOnThem(String clauses, boolean expected) {
    assertThat(policy(clauses).dependsOnUser()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resources: {kinds: [a/v1/Pod/b/c]}      | `a/v1/Pod/b/c` is not a kind
          subjects: [{kind: Robot, name: a}]      | `Robot` is not a kind of subject
          resources: {selector: {matchExpressions: [{key: a, operator: Is}]}} | `Is` is not an operator
          """)
  void aClauseThatCannotBeReadIsAnErrorAndNotLeftOut(String clause, String message) {
    String clauses = "match: {resources: {kinds: [Pod]}}, exclude: {" + clause + "}";

    assertThat(Fixtures.diagnostics(policyText(clauses)))
        .filteredOn(Diagnostic::isError)
        .anyMatch(error -> error.message().contains(message));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          matchExpressions: [{key: app, operator: NotIn, values: [web]}] | false
          matchExpressions: [{key: app, operator: NotIn, values: [db]}]  | true
          matchLabels: {'a*': db}                                        | false
          matchLabels: {'z*': web}                                       | false
          """)
  void aSelectorLooksAtTheValueOfALabelThatIsThere(String selector, boolean expected) {
    String clauses = "match: {resources: {kinds: [Secret], selector: {" + selector + "}}}";
    Request request =
        Request.create("{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {app: web}}}");

    assertThat(Fixtures.compile(policyText(clauses)).evaluate(request).results())
        .hasSize(expected ? 1 : 0);
  }

  private static List<String> explanation(String resources, Request request) {
    return Fixtures.compile(policyText("match: {resources: {" + resources + "}}"))
        .evaluate(request, EvaluationOptions.defaults().withExplanation())
        .explanation()
        .orElseThrow()
        .steps()
        .stream()
        .map(Explanation.Step::text)
        .toList();
  }

  @Test
  void theExplanationShowsTheLabelsOfTheNamespace() {
    Request request = Request.create(Fixtures.pod("{}")).withNamespaceLabels(Map.of("env", "dev"));

    assertThat(explanation("kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}", request))
        .anyMatch(step -> step.contains("dev") && step.contains("is not among"))
        .contains("the resource is no Pod controller");
  }

  @Test
  void theExplanationSaysThatACustomKindOnlySharesAControllersName() {
    Request custom = Request.create("{apiVersion: a.io/v1, kind: Job, metadata: {name: a}}");

    assertThat(explanation("kinds: [Pod]", custom))
        .contains("the resource is a custom one, and no Pod controller");
  }
}
