package dev.pratique.internal.classic.validate;

import static dev.pratique.Fixtures.compile;
import static dev.pratique.Fixtures.decide;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.result;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.VariableSource;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForEachTest {
  private static final String MEMORY_CEILING =
      """
      validate:
        message: '{{ element.name }} is too large'
        foreach:
        - list: request.object.spec.containers
          deny:
            conditions:
              any:
              - {key: '{{ element.memory }}', operator: GreaterThan, value: 1Gi}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      [{name: a, memory: 1Gi}, null]                    # PASS  # rule passed
      [{name: a, memory: 1Gi}, {name: b, memory: 2Gi}]  # FAIL  # validation failure: b is too large
      {name: alone, memory: 2Gi}                        # FAIL  # validation failure: alone is too large
      [{name: a, memory: 1Gi}, {name: b}]               # ERROR # validation failure: failed to check deny conditions:
      [{name: a}, {name: b, memory: 1Gi}]               # ERROR # validation failure: failed to check deny conditions:
      [{name: a}, {name: b, memory: 2Gi}] # ERROR # validation failure: failed to check deny conditions:
      """)
  void losesNoElementsFailureOrError(String containers, Status status, String message) {
    RuleResult result = result(MEMORY_CEILING, pod("containers: " + containers));
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message()).startsWith(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{list: request.object.spec.missing, deny: {}}",
        "{list: request.object.spec.none, deny: {}}",
        "{list: 'keys(request.object.spec.missing)[]', deny: {}}",
        "{list: request.object.spec.one, preconditions: {all: [{key: '{{ element.b }}', operator: Equals, value: 1}]}, deny: {}}",
        "{list: request.object.spec.one, preconditions: {any: []}, deny: {}}",
        "{list: request.object.spec.one, pattern: {(a): 2}}"
      })
  void hasNoResultIfNoElementIsChecked(String entry) {
    assertThat(
            decide("validate: {foreach: [" + entry + "]}", pod("{none: [], one: [{a: 1}]}"))
                .results())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
          {list: 'keys($.missing)', deny: {}} # ERROR # failed to evaluate list: JMESPath query failed: Invalid type
          {list: '$.all[?contains(args, `1`)]', deny: {}} # ERROR # failed to evaluate list:
          {list: '$.all[?contains(args, `1`)].args[]', deny: {}} # ERROR # failed to evaluate list:
          {list: $.all, pattern: {=(a): 1}}, {list: 'keys($.missing)', deny: {}} # ERROR # failed to evaluate list:
          {list: 'keys($.missing)', deny: {}}, {list: $.all, deny: {}} # FAIL # validation failure:
          {list: $.all, foreach: [{list: 'keys(element.args)', deny: {}}]} # ERROR # validation failure: failed to evaluate list:
          {list: $.all, context: [{name: v, variable: {jmesPath: element.args}}], foreach: [{list: v, pattern: {args: 1}}]} # PASS # rule passed
          {list: $.all, preconditions: {all: [{key: '{{ element.args }}', operator: AnyIn, value: [1]}]}, pattern: {args: 1}} # PASS # rule passed
          {list: $.all, preconditions: {all: [{key: '{{ element.args }}', operator: AnyNotIn, value: [1]}]}, deny: {}} # ERROR # validation failure: failed to evaluate preconditions:
          {list: $.all, preconditions: {all: [{key: '{{ element.name }}', operator: NotEquals, value: ''}]}, pattern: {name: plain}} # PASS # rule passed
          {list: $.all, preconditions: {all: [{key: '{{ element.name }}', operator: NotEquals, value: a}]}, deny: {}} # FAIL # validation failure:
          {list: $.all, preconditions: {all: [{key: '{{ length(element.args) }}', operator: Equals, value: 9}]}, deny: {}} # ERROR # validation failure: failed to evaluate preconditions:
          """)
  void passesOverWhatIsNotThereAndNothingElse(String entries, Status status, String message) {
    RuleResult result =
        result(
            "validate: {foreach: [" + entries.replace("$", "request.object.spec") + "]}",
            pod("all: [{args: [1]}, {name: plain}]"));

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.message()).startsWith(message);
  }

  @Test
  void keepsOuterElementsInSight() {
    RuleResult result =
        result(
            """
        validate:
          message: '{{ element0.name }} {{ elementIndex0 }} {{ element }} {{ elementIndex }} {{ element1 }} {{ elementIndex1 }}'
          foreach:
          - list: request.object.spec.containers
            foreach:
            - list: element.args
              preconditions: {all: [{key: '{{ element }}', operator: Equals, value: '-v'}]}
              deny: {}
        """,
            pod("containers: [{name: a, args: [-q]}, {name: b, args: [-q, -r, -v]}]"));
    assertThat(result.message()).isEqualTo("validation failure: validation failure: b 1 -v 2 -v 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      list: request.object.spec.maps, pattern: {a: 1}                         # PASS
      list: request.object.spec.maps, elementScope: false, pattern: {a: 1}    # FAIL
      list: request.object.spec.words, pattern: {kind: Pod}                   # PASS
      list: request.object.spec.words, elementScope: true, pattern: {a: 1}    # ERROR
      """)
  void matchesPatternsWithElementsThatAreMaps(String entry, Status status) {
    assertThat(
            result("validate: {foreach: [{" + entry + "}]}", pod("{maps: [{a: 1}], words: [a]}"))
                .status())
        .isEqualTo(status);
  }

  @Test
  void listsTheViolationsOfAllElementsByTheirPlaceInTheResource() {
    PolicySet policies =
        compile(
            policy(
                "Pod",
                """
        validate:
          foreach:
          - list: request.object.spec.[initContainers, containers][]
            pattern: {image: '!*:latest', tty: false}
        """));
    Request request =
        Request.create(
            pod("{containers: [{image: 'b:latest'}], initContainers: [{image: a, tty: true}]}"));
    RuleResult first = policies.evaluate(request).results().get(0);
    RuleResult all =
        policies
            .evaluate(request, EvaluationOptions.defaults().withAllViolations())
            .results()
            .get(0);
    assertThat(first.violations()).hasSize(1);
    assertThat(all.message()).isEqualTo(first.message()).endsWith("failed at path /tty/");
    assertThat(all.violations())
        .map(Violation::toString)
        .containsExactly(
            "/spec/initContainers/0/tty: wanted false, found true",
            "/spec/containers/0/image: wanted \"!*:latest\", found \"b:latest\"",
            "/spec/containers/0/tty: wanted false, found nothing");
  }

  @Test
  void takesValuesForEachElementFromOutside() {
    VariableSource source =
        new VariableSource() {
          @Override
          public Map<String, JsonNode> variables(Rule rule, Request request) {
            return Map.of();
          }

          @Override
          public Map<String, JsonNode> elementVariables(Rule rule, int elementIndex) {
            return Map.of("element.memory", TextNode.valueOf((elementIndex + 1) + "Gi"));
          }
        };
    Decision decision =
        compile(policy("Pod", MEMORY_CEILING))
            .evaluate(
                Request.create(pod("containers: [{name: a}, {name: b}]")),
                EvaluationOptions.defaults().withVariables(source));
    assertThat(decision.results())
        .extracting(RuleResult::message)
        .containsExactly("validation failure: b is too large");
  }

  @Test
  void takesAGivenValueInPlaceOfAnElementsCall() {
    String rule =
        """
        validate:
          foreach:
          - list: request.object.spec.containers
            context: [{name: owner, apiCall: {urlPath: "/api/v1/namespaces/{{ element.name }}"}}]
            deny: {conditions: {all: [{key: "{{ owner }}", operator: Equals, value: nobody}]}}
        """;
    VariableSource source = (anyRule, request) -> Map.of("owner", TextNode.valueOf("nobody"));
    Decision decision =
        compile(policy("Pod", rule))
            .evaluate(
                Request.create(pod("containers: [{name: a}]")),
                EvaluationOptions.defaults().withVariables(source));
    assertThat(decision.results()).extracting(RuleResult::status).containsExactly(Status.FAIL);
  }

  @Test
  void substitutesVariablesInTheList() {
    String rule =
        "validate: {foreach: [{list: 'request.object.spec.{{ request.object.spec.which }}', deny: {}}]}";
    assertThat(result(rule, pod("{which: these, these: [1]}")).status()).isEqualTo(Status.FAIL);
  }

  @Test
  void givesEachElementItsOwnContext() {
    RuleResult result =
        result(
            """
        validate:
          message: 'size {{ size }}'
          foreach:
          - list: request.object.spec.containers
            context: [{name: size, variable: {jmesPath: length(element.name)}}]
            deny: {conditions: {any: [{key: '{{ size }}', operator: GreaterThan, value: 1}]}}
        """,
            pod("containers: [{name: a}, {name: bb}]"));
    assertThat(result.message()).isEqualTo("validation failure: size 2");
  }

  @Test
  void doesNotPassOverAListWhoseSourceIsDownOrEmpty() {
    String policy =
        policy(
            "Pod",
            """
        context: [{name: banned, configMap: {name: banned, namespace: shop}}]
        validate: {foreach: [{list: values(banned.data), deny: {}}]}
        """);
    Request request = Request.create(pod("{}"));
    PolicyEngine down =
        PolicyEngine.builder()
            .configMaps((namespace, name, deadline) -> Lookup.failed("no route"))
            .build();
    PolicyEngine empty =
        PolicyEngine.builder().configMaps((namespace, name, deadline) -> Lookup.absent()).build();
    RuleResult result = compile(down, policy).evaluate(request).results().get(0);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).startsWith("failed to evaluate list: ").endsWith("no route");
    assertThat(compile(empty, policy).evaluate(request).results())
        .map(RuleResult::status)
        .containsExactly(Status.ERROR);
  }
}
