package dev.pratique.internal.classic.validate.assertion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Fixtures;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.User;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AssertRuleTest {
  private static final JsonNode POD =
      Fixtures.pod(
          """
          priority: 3
          nodeName: null
          nodeSelector: {disk: ssd}
          containers: [{name: app, image: app}, {name: log, image: log}]
          """);

  private static RuleResult onSpec(String tree) {
    return Fixtures.result("validate: {assert: {object: {spec: " + tree + "}}}", POD);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          {priority: 3.0, nodeName: null}             | PASS  | Validation rule 'r' passed.
          {(no.such.key): null, priority: {}}         | PASS  | Validation rule 'r' passed.
          {'\\priority\\': '(`1` + `2`)'}             | PASS  | Validation rule 'r' passed.
          {priority: 2}                               | FAIL  | object.spec.priority: Invalid value: 3: Expected value: 2
          {priority: null}                            | FAIL  | object.spec.priority: Invalid value: 3: Expected value: <nil>
          {nodeName: a}                               | FAIL  | object.spec.nodeName: Invalid value: null: Expected value: "a"
          {nodeName: {}}                              | FAIL  | object.spec.nodeName: Invalid value: null: invalid value, must not be null
          {nodeName: []}                              | FAIL  | object.spec.nodeName: Invalid value: null: value is null
          {os: {name: linux}}                         | FAIL  | object.spec.os: Required value: field not found in the input object
          {'(containers[].name)': [app]}              | FAIL  | object.spec.(containers[].name): Invalid value: ["app","log"]: lengths of slices don't match
          {'(containers[].name)': [app, db]}          | FAIL  | object.spec.(containers[].name)[1]: Invalid value: "log": Expected value: "db"
          {~i.containers: {($i): 0}}                  | FAIL  | object.spec.~i.containers[1].($i): Invalid value: 1: Expected value: 0
          {~k.nodeSelector: {($k): cpu}}              | FAIL  | object.spec.~k.nodeSelector[disk].($k): Invalid value: "disk": Expected value: "cpu"
          {priority->p: {}, nodeSelector: {($p): 1}}  | FAIL  | object.spec.nodeSelector.($p): Invalid value: 3: Expected value: 1
          {nodeSelector: '(`{"disk": "hdd"}`)'}       | FAIL  | object.spec.nodeSelector: Invalid value: {"disk":"ssd"}: Expected value: map[string]interface {}{"disk":"hdd"}
          {priority: '3'}                             | ERROR | failed to apply assertion: object.spec.priority: Internal error: types are not comparable, string - float64
          {priority: {a: 1}}                          | ERROR | failed to apply assertion: object.spec.priority.a: Internal error: projection not recognized
          {priority: [3]}                             | ERROR | failed to apply assertion: object.spec.priority: Invalid value: 3: expected a slice
          {~.priority: {}}                            | ERROR | failed to apply assertion: object.spec.~.priority: Invalid value: 3: expected a slice or a map
          {($x): 1}                                   | ERROR | failed to apply assertion: object.spec.($x): Internal error: variable not defined: $x
          {(nope(@)): 1}                              | ERROR | failed to apply assertion: object.spec.(nope(@)): Internal error: unknown function: nope
          """)
  void answersAsKyvernoDoes(String tree, Status status, String message) {
    RuleResult result = onSpec(tree);

    assertThat(result.message()).isEqualTo(message);
    assertThat(result.status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          `1` + priority * `2` - -`1`                         | 8
          [`7` / `2`, `-7` // `2`, `-7` % `2`, 'a' + 'b']     | [3.5, -4, -1, null]
          let $a = `1`, $b = `2` in let $a = $b in [$a, $b]   | [2, 2]
          containers[?name == $.containers[1].name].image     | [log]
          ['abc'[0:2], 'abc'[::-1], containers[:1].name]      | [ab, cba, [app]]
          [find_first('abcab', 'b', `2`), find_first('a', 'z')] | [4, null]
          find_last('abcab', 'a', `0`, `3`)                   | 0
          from_items(zip(containers[].name, `[1, 2, 3]`))     | {app: 1, log: 2}
          group_by(containers, &name).log[0].image            | log
          [pad_left('a', `3`, '-'), pad_right('a', `2`)]      | ['--a', 'a ']
          [trim_left(' a '), trim_right('xax', 'x')]          | ['a ', xa]
          [upper('a'), lower('B'), concat('a', 'b')]          | [A, b, ab]
          [at(containers, `1`).name, json_parse('[1]'), wildcard('a*', 'ab')] | [log, [1], true]
          """)
  void speaksTheCommunityDialect(String expression, String expected) {
    String key = TextNode.valueOf("(" + expression + ")").toString();

    assertThat(onSpec("{" + key + ": " + expected + "}").message()).endsWith("passed.");
  }

  @Test
  void eachFailureIsAResultWithItsPointer() {
    String rule = "validate: {assert: {object: {spec: {~.containers: {name: db}, (priority): 1}}}}";

    assertThat(Fixtures.decide(rule, POD).results())
        .extracting(RuleResult::status, result -> result.violations().get(0).path())
        .containsExactly(
            tuple(Status.FAIL, "/spec/containers/0/name"),
            tuple(Status.FAIL, "/spec/containers/1/name"),
            tuple(Status.FAIL, "/spec"));
  }

  @Test
  void severalFailuresThatExistedAreAllowedOnUpdate() {
    PolicySet policies =
        Fixtures.compile(
            Fixtures.policy(
                "Pod", "validate: {failureAction: Enforce, assert: {object: {a: 1, b: 2}}}"));

    assertThat(policies.evaluate(Request.update(POD, POD)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.SKIP);
  }

  @Test
  void readsContextEntriesAsBindingsAndLoadsNoOthers() {
    String rule =
        """
        context:
        - {name: wanted, variable: {jmesPath: request.object.spec.priority}}
        - {name: unused, configMap: {name: absent, namespace: shop}}
        validate: {assert: {object: {spec: {priority: ($wanted)}}}}
        """;

    assertThat(Fixtures.result(rule, POD).status()).isEqualTo(Status.PASS);
  }

  @Test
  void seesTheRestOfTheRequest() {
    String rule =
        """
        validate:
          assert:
            operation: DELETE
            (length(object)): 0
            oldObject: {kind: Pod}
            resourceKind: {version: v1, kind: Pod}
            requestResource: {resource: pods}
            namespaceLabels: {tier: gold}
            admissionInfo: {userInfo: {username: ann}}
        """;
    Request request =
        Request.delete(POD).withUser(User.named("ann")).withNamespaceLabels(Map.of("tier", "gold"));

    assertThat(Fixtures.compile(Fixtures.policy("Pod", rule)).evaluate(request).results())
        .extracting(RuleResult::message)
        .containsExactly("Validation rule 'r' passed.");
  }

  @Test
  void aBrokenExpressionIsAWarningAndThenAnError() {
    String rule = "validate: {assert: {(a ==): 1}}";

    assertThat(Fixtures.diagnostics(Fixtures.policy("Pod", rule)))
        .extracting(Object::toString)
        .endsWith(
            "policy.yaml:9:25 warning[invalid-expression] the assertion cannot be evaluated: SyntaxError: Incomplete expression (help: write JMESPath between the parentheses)");
    assertThat(Fixtures.result(rule, POD).status()).isEqualTo(Status.ERROR);
  }
}
