package dev.pratique.internal.classic.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Diagnostic;
import dev.pratique.Fixtures;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PolicySpecTest {
  private final List<Diagnostic> problems = new ArrayList<>();

  private PolicySpec read(String text) {
    List<Manifest> documents = new ArrayList<>();
    Manifests.text("policy.yaml", text).read(Limits.defaults(), documents::add, problems::add);
    return PolicySpec.read(Field.of(documents.get(0), problems::add));
  }

  @Test
  void keepsThePositionsOfNestedLoops() {
    RuleSpec rule =
        read(Fixtures.policy(
                "Pod",
                """
            validate:
              foreach:
              - list: request.object.spec.containers
                foreach:
                - list: element.ports
                  deny:
                    conditions: [{key: "{{ element.port }}", operator: equal, value: 22}]
            """))
            .rules()
            .get(0);

    CheckSpec.ForEach outer = rule.check(CheckSpec.ForEach.class).orElseThrow();
    CheckSpec.ForEach.Entry inner =
        ((CheckSpec.ForEach) outer.entries().get(0).body()).entries().get(0);
    ConditionSpec condition = ((CheckSpec.Deny) inner.body()).conditions().all().get(0);
    assertThat(inner.loop().depth()).isEqualTo(1);
    assertThat(inner.loop().list().position().line()).isEqualTo(13);
    assertThat(condition.operator()).isEqualTo(Operator.EQUALS);
    assertThat(condition.key().position().line()).isEqualTo(15);
    assertThat(problems).isEmpty();
  }

  @Test
  void aRuleInheritsTheActionAndTheOverridesSeparately() {
    PolicySpec policy =
        read(
            """
            kind: ClusterPolicy
            spec:
              validationFailureAction: Enforce
              validationFailureActionOverrides: [{action: Audit, namespaces: [dev]}]
              rules:
              - {name: own-action, validate: {failureAction: Audit, deny: {}}}
              - name: own-overrides
                validate: {failureActionOverrides: [{action: Audit, namespaces: [qa]}], deny: {}}
            """);

    assertThat(policy.rules())
        .map(policy::failureActionOf)
        .map(action -> action.enforces() + " " + action.overrides().get(0).namespaces().values())
        .containsExactly("false [dev]", "true [qa]");
  }

  @Test
  void reportsAChoiceThatCannotBeMadeUnderItsRule() {
    PolicySpec policy =
        read(Fixtures.policy("Pod", "validate: {deny: {}}\nmutate: {patchStrategicMerge: {}}"));

    assertThat(policy.rules().get(0).body()).isInstanceOf(ValidationSpec.class);
    assertThat(problems)
        .map(problem -> problem.code() + " " + problem.rule().orElseThrow())
        .containsExactly("conflicting-fields r");
  }
}
