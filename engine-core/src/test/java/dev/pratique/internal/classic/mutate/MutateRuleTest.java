package dev.pratique.internal.classic.mutate;

import static dev.pratique.Fixtures.compile;
import static dev.pratique.Fixtures.decide;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.result;
import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import org.junit.jupiter.api.Test;

class MutateRuleTest {
  private static final String SECOND_RULE =
      """
        - name: second
          match: {any: [{resources: {kinds: [Pod]}}]}
          %s
      """;

  @Test
  void passesIfItChangesSomethingAndIsElseSkipped() {
    String rule = "mutate: {patchStrategicMerge: {spec: {hostname: '{{request.namespace}}'}}}";
    RuleResult first = result(rule, pod("{}"));
    assertThat(first.status()).isEqualTo(Status.PASS);
    assertThat(first.message()).isEqualTo("mutated Pod/web in namespace shop");
    assertThat(first.patchedResource()).contains(pod("hostname: shop"));

    RuleResult again = result(rule, pod("hostname: shop"));
    assertThat(again.status()).isEqualTo(Status.SKIP);
    assertThat(again.message()).isEqualTo("no patches applied");
  }

  @Test
  void variablesServeAsKeysConditionsAndWholeValues() {
    String rule =
        """
        mutate:
          patchStrategicMerge:
            spec:
              (a): '{{request.namespace}}*'
              +({{request.object.spec.a}}): '{{request.object.spec.m}}'
              gone: '{{request.object.spec.none}}'
        """;
    assertThat(patched(rule, pod("{a: shop1, m: {l: [1]}, gone: 1, none: null}")))
        .isEqualTo(pod("{a: shop1, m: {l: [1]}, shop1: {l: [1]}, none: null}"));
  }

  @Test
  void theValueOfAVariableHoldsNoAnchorsOrDirectives() {
    String rule = "mutate: {patchStrategicMerge: {spec: {b: '{{request.object.spec.a}}'}}}";
    assertThat(patched(rule, pod("{a: {$patch: delete, (x): 1}, b: {c: 1}}")).at("/spec/b"))
        .isEqualTo(yaml("{c: 1, $patch: delete, (x): 1}"));
  }

  @Test
  void aBrokenVariableIsAnErrorWhateverTheAnchorsSay() {
    String rule = "mutate: {patchStrategicMerge: {spec: {(a): 1, b: '{{request.object.zz}}'}}}";
    assertThat(error(rule, pod("{}")))
        .isEqualTo(
            "variable substitution failed: failed to resolve request.object.zz at path"
                + " /mutate/patchStrategicMerge/spec/b: JMESPath query failed: Unknown key \"zz\""
                + " in path");
  }

  @Test
  void aKeyHasToBeText() {
    String rule = "mutate: {patchStrategicMerge: {spec: {'{{request.object.spec.a}}': 1}}}";
    assertThat(error(rule, pod("a: 1"))).contains("expected string after substituting variables");
  }

  @Test
  void variablesThatNothingReadHaveToResolveToo() {
    String patch = "\nmutate: {patchStrategicMerge: {spec: {a: 1}}}";
    String context = "context: [{name: v, variable: {value: '{{request.object.zz}}'}}]";
    String preconditions =
        """
        preconditions:
          any:
          - {key: a, operator: Equals, value: a}
          - {key: '{{request.object.zz}}', operator: Equals, value: a}
        """;
    assertThat(error(context + patch, pod("{}"))).contains("at path /context/0/variable/value");
    assertThat(error(preconditions + patch, pod("{}")))
        .contains("at path /preconditions/any/1/key");
  }

  @Test
  void laterRulesSeeTheObjectAsChangedButTheImagesAsTheyWere() {
    String policy =
        policy(
                "Pod",
                "mutate: {patchStrategicMerge: {spec: {containers: [{name: a, image: 'i:2'}]}}}")
            + SECOND_RULE.formatted(
                "mutate: {patchStrategicMerge: {spec: {seen: '{{images.containers.a.tag}}"
                    + " {{request.object.spec.containers[0].image}}'}}}");
    Request request = Request.create(pod("containers: [{name: a, image: 'i:1'}]"));
    assertThat(compile(policy).evaluate(request).patchedResource().at("/spec/seen").asText())
        .isEqualTo("1 i:2");
  }

  @Test
  void aPatchThatFailsEndsTheEvaluationWithoutItsPolicysEdits() {
    String policies =
        policy("Pod", "mutate: {patchStrategicMerge: {spec: {a: 1}}}")
            + SECOND_RULE.formatted("mutate: {patchStrategicMerge: {spec: {m: {b: 1}}}}")
            + "---\n"
            + policy("Pod", "validate: {pattern: {spec: {a: 1}}}").replace("name: p", "name: q");
    Decision decision = compile(policies).evaluate(Request.create(pod("m: text")));
    assertThat(decision.results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.ERROR);
    assertThat(decision.results().get(1).denies()).isTrue();
    assertThat(decision.patchedResource()).isEqualTo(pod("m: text"));
  }

  @Test
  void explainsWhichAnchorDecided() {
    String rule = "mutate: {patchStrategicMerge: {spec: {(hostname): 'db*', a: 1}}}";
    Decision decision =
        compile(policy("Pod", rule))
            .evaluate(
                Request.create(pod("hostname: web")),
                EvaluationOptions.defaults().withExplanation());
    assertThat(decision.explanation().orElseThrow().toString())
        .contains("the anchor \"(hostname)\" is not met by \"web\"");
  }

  @Test
  void refusesToRepeatAValueBeyondTheOutputLimit() {
    String rule =
        "mutate: {patchStrategicMerge: {spec: {volumes: [{(name): '*', l: ['{{request.object.spec.a}}']}]}}}";
    PolicyEngine engine =
        PolicyEngine.builder().limits(Limits.defaults().withOutputSize(10_000)).build();
    String spec = "{a: " + "x".repeat(1000) + ", volumes: [" + "{name: v}, ".repeat(20) + "]}";
    assertThat(
            compile(engine, policy("Pod", rule))
                .evaluate(Request.create(pod(spec)))
                .results()
                .get(0)
                .message())
        .contains("(limit: outputSize)");
  }

  @Test
  void aResourceHasToKeepItsKind() {
    assertThat(error("mutate: {patchStrategicMerge: {kind: null}}", pod("{}")))
        .contains("'Kind' is missing");
  }

  @Test
  void warnsOfAnEntryWithNoPatch() {
    String rule = "mutate:\n  foreach:\n  - list: request.object.spec.l";
    assertThat(Fixtures.diagnostics(policy("Pod", rule)))
        .anySatisfy(
            problem -> {
              assertThat(problem.code()).isEqualTo("missing-field");
              assertThat(problem.position().line()).isEqualTo(11);
              assertThat(problem.message())
                  .isEqualTo("there is no patch, which is an error when reached");
              assertThat(problem.help())
                  .contains("add `patchStrategicMerge`, `patchesJson6902` or `foreach`");
            });
  }

  static JsonNode patched(String rule, JsonNode resource) {
    Decision decision = decide(rule, resource);
    assertThat(decision.results())
        .extracting(RuleResult::message)
        .containsExactly("mutated Pod/web in namespace shop");
    return decision.patchedResource();
  }

  static String error(String rule, JsonNode resource) {
    RuleResult result = result(rule, resource);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    return result.message();
  }
}
