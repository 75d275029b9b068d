package dev.pratique;

import static dev.pratique.Fixtures.decide;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.result;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/**
 * Small cases of what differential testing found or excuses, where no other test pins our answer.
 */
class DocumentedAnswersTest {
  @Test
  void aPlainMatchWorksBesideExcludeAny() {
    String policy =
        Fixtures.policy(
                "Pod", "exclude: {any: [{resources: {names: [other]}}]}\nvalidate: {deny: {}}")
            .replace("{any: [{resources: {kinds: [\"Pod\"]}}]}", "{resources: {kinds: [Pod]}}");

    assertThat(policy).contains("match: {resources:");
    assertThat(Fixtures.compile(policy).evaluate(Request.create(pod("a: b"))).problems())
        .hasSize(1);
  }

  @Test
  void mergingWhatIsNoObjectIsAnError() {
    String rule = "validate: {pattern: {spec: {a: '{{ merge(request.object.spec.a) }}'}}}";

    assertThat(result(rule, pod("a: b")).status()).isEqualTo(Status.ERROR);
  }

  @Test
  void sortingLeavesTheResourceAsItWas() {
    String rule =
        "mutate: {patchStrategicMerge: {spec: {first: '{{ sort_by(request.object.spec.all, &name)[0].name }}'}}}";
    assertThat(decide(rule, pod("all: [{name: b}, {name: a}]")).patchedResource().get("spec"))
        .isEqualTo(Fixtures.yaml("{all: [{name: b}, {name: a}], first: a}"));
  }

  @Test
  void anAnchoredAndAPlainElementBothPatchTheElementTheyFit() {
    String rule =
        "mutate: {patchStrategicMerge: {spec: {containers: [{(name): '*', tty: true}, {name: a, stdin: true}]}}}";
    assertThat(
            decide(rule, pod("containers: [{name: a}]")).patchedResource().at("/spec/containers"))
        .isEqualTo(Fixtures.yaml("[{name: a, tty: true, stdin: true}]"));
  }

  @Test
  void theCurrentValueIsNotFoundBelowAnAnchor() {
    String rule = "mutate: {patchStrategicMerge: {spec: {'+(a)': '{{ @ }}'}}}";
    RuleResult result = result(rule, pod("a: b"));
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.message()).contains("Unknown key \"+(a)\"");
  }

  @Test
  void aTinyNumberHasTwoDigitsInItsExponentOnlyWithinAText() {
    String rule =
        "validate: {message: '{{ request.object.spec.a }} {{ to_string(request.object.spec.a) }}', deny: {}}";
    assertThat(result(rule, pod("a: [0.0000001]")).message()).isEqualTo("[1e-07] [1e-7]");
  }

  @Test
  void anElementThatCannotBeTheScopeEndsTheLoop() {
    String rule =
        "validate: {foreach: [{list: request.object.spec.all, elementScope: true, deny: {}}]}";
    assertThat(result(rule, pod("all: [word, {a: b}]")).status()).isEqualTo(Status.ERROR);
  }

  @Test
  void aJsonPatchTestsAListWithANull() {
    String rule =
        "mutate: {patchesJson6902: '[{op: test, path: /spec/a, value: [%s]}, {op: remove, path: /spec/a}]'}";
    assertThat(result(rule.formatted("null"), pod("a: [null]")).status()).isEqualTo(Status.PASS);
    assertThat(result(rule.formatted("b"), pod("a: [null]")).status()).isEqualTo(Status.ERROR);
  }

  @Test
  void aJsonPatchAddsBelowItsOwnNull() {
    String rule =
        "mutate: {patchesJson6902: '[{op: add, path: /spec/a, value: null}, {op: add, path: /spec/a/b, value: c}]'}";
    assertThat(decide(rule, pod("a: x")).patchedResource().at("/spec/a/b").asText()).isEqualTo("c");
  }

  @Test
  void anElementThatOnlyTestsDoesNotMindTheTypesOfItsOtherFields() {
    String rule =
        "mutate: {patchStrategicMerge: {spec: {containers: [{ports: [{containerPort: 1}], <(name): a}]}}}";
    assertThat(result(rule, pod("containers: [{name: a, ports: {a: b}}]")).status())
        .isEqualTo(Status.SKIP);
  }

  @Test
  void aWildcardSelectsALabelThatIsNotValid() {
    String policy =
        Fixtures.policy("Pod", "validate: {deny: {}}")
            .replace("[\"Pod\"]", "[Pod], selector: {matchLabels: {app: '*'}}");
    String pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {%s: ß}}}";
    PolicySet policies = Fixtures.compile(policy);
    assertThat(policies.evaluate(Request.create(pod.formatted("app"))).problems()).hasSize(1);
    assertThat(policies.evaluate(Request.create(pod.formatted("other"))).problems()).isEmpty();
  }

  @Test
  void aWildcardMeetsTheDigitsOfAWholeNumber() {
    String rule = "validate: {pattern: {spec: {priority: '%s'}}}";
    assertThat(result(rule.formatted("??"), pod("priority: 30")).status()).isEqualTo(Status.PASS);
    assertThat(result(rule.formatted("3E*"), pod("priority: 30")).status()).isEqualTo(Status.FAIL);
  }

  @Test
  void anOldViolationIsExcusedIfTheOldObjectMeetsThePreconditionsToo() {
    PolicySet policies =
        Fixtures.compile(
            Fixtures.policy(
                "Pod",
                """
                preconditions: {all: [{key: '{{ request.object.spec.tier }}', operator: Equals, value: live}]}
                validate: {failureAction: Enforce, pattern: {spec: {hostPID: false}}}
                """));
    Object live = pod("{tier: live, hostPID: true}");

    assertThat(policies.evaluate(Request.update(live, live)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.SKIP);
    assertThat(
            policies.evaluate(Request.update(pod("{tier: test, hostPID: true}"), live)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.FAIL);
  }

  @Test
  void aNullCapabilityHasAnEmptyName() {
    Object pod = pod("containers: [{name: a, securityContext: {capabilities: {add: [null]}}}]");
    assertThat(result("validate: {podSecurity: {level: baseline}}", pod).message())
        .contains("capabilities.add is forbidden, forbidden values found: []");
  }

  @Test
  void aQuantityIsNeverSmallerThanOneNano() {
    String rule = "validate: {message: \"is {{ multiply('10n', `0.001`) }}\", deny: {}}";
    assertThat(result(rule, pod("a: b")).message()).isEqualTo("is 1n");
    assertThat(result(rule.replace("0.001", "-2.25"), pod("a: b")).message()).isEqualTo("is -23n");
  }

  @Test
  void aLaterAlternativeSelectsAnElementThatLacksTheKeyOfAnEarlierOne() {
    String rule =
        """
        validate:
          foreach:
          - list: request.object.spec.containers
            preconditions:
              any:
              - {key: '{{ element.tty }}', operator: Equals, value: true}
              - {key: '{{ element.name }}', operator: Equals, value: a}
            deny: {}
        """;
    assertThat(result(rule, pod("containers: [{name: a}]")).status()).isEqualTo(Status.FAIL);
    assertThat(decide(rule, pod("containers: [{name: b}]")).results()).isEmpty();
  }

  @Test
  void aSkippedLoopGeneratesNothing() {
    Decision decision =
        decide(
            """
        preconditions: {all: [{key: a, operator: Equals, value: b}]}
        generate:
          foreach:
          - {list: request.object.spec.names, apiVersion: v1, kind: ConfigMap, name: a, namespace: b, data: {data: {}}}
        """,
            pod("names: [a]"));

    assertThat(decision.results()).extracting(RuleResult::status).containsExactly(Status.SKIP);
    assertThat(decision.changes()).isEmpty();
  }

  @Test
  void aLoopThatEndsWithTheSameResourceIsSkipped() {
    String rule =
        """
        mutate:
          foreach:
          - list: request.object.spec.containers
            patchStrategicMerge: {spec: {containers: [{name: '{{ element.name }}'}]}}
        """;

    assertThat(result(rule, pod("{priority: 1, containers: [{name: a}, {name: b}]}")).status())
        .isEqualTo(Status.SKIP);
  }

  @Test
  void anExclusionKeepsTheOrderOfTheOtherControls() {
    String rule = "validate: {podSecurity: {level: restricted%s}}";
    Object pod = pod("{hostPID: true, containers: [{name: a, image: a}]}");

    assertThat(result(rule.formatted(", exclude: [{controlName: Sysctls}]"), pod).message())
        .isEqualTo(result(rule.formatted(""), pod).message())
        .contains("host namespaces", "seccompProfile");
  }
}
