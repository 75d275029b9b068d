package dev.pratique.internal.classic.mutate;

import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.result;
import static dev.pratique.internal.classic.mutate.MutateRuleTest.error;
import static dev.pratique.internal.classic.mutate.MutateRuleTest.patched;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.RuleResult;
import dev.pratique.Status;
import org.junit.jupiter.api.Test;

class ForEachMutationTest {
  private static final String MARK_EACH =
      """
      mutate:
        foreach:
        - list: request.object.spec.%1$s
          %2$s
          patchStrategicMerge:
            spec:
              %1$s:
              - {name: '{{element.name}}', at: '{{elementIndex}}'}
      """;
  private static final String ONLY_B =
      "preconditions: {all: [{key: '{{element.name}}', operator: Equals, value: b}]}";

  @Test
  void aMergeGoesBackwardsUnlessToldOtherwise() {
    String before = "containers: [{name: a}, {name: b}]";
    assertThat(patched(MARK_EACH.formatted("containers", ""), pod(before)))
        .isEqualTo(pod("containers: [{name: a, at: 0}, {name: b, at: 1}]"));
    assertThat(patched(MARK_EACH.formatted("containers", "order: Ascending"), pod(before)))
        .isEqualTo(pod("containers: [{name: b, at: 1}, {name: a, at: 0}]"));
  }

  @Test
  void initContainersKeepTheirOrder() {
    String before = "initContainers: [{name: a}, {name: b}]";
    assertThat(patched(MARK_EACH.formatted("initContainers", "order: Ascending"), pod(before)))
        .isEqualTo(pod("initContainers: [{name: a, at: 0}, {name: b, at: 1}]"));
    assertThat(patched(MARK_EACH.formatted("initContainers", ONLY_B), pod(before)))
        .isEqualTo(pod("initContainers: [{name: a}, {name: b, at: 1}]"));
  }

  @Test
  void aNestedLoopRemovesInDescendingOrder() {
    String rule =
        """
        mutate:
          foreach:
          - list: request.object.spec.rows
            foreach:
            - list: element.cells
              context: [{name: unwanted, variable: {jmesPath: element0.drop}}]
              order: Descending
              preconditions: {all: [{key: '{{element}}', operator: Equals, value: '{{unwanted}}'}]}
              patchesJson6902: |-
                - op: remove
                  path: /spec/rows/{{elementIndex0}}/cells/{{elementIndex1}}
        """;
    assertThat(
            patched(rule, pod("rows: [{drop: a, cells: [a, b, a, c]}, {drop: b, cells: [b, b]}]")))
        .isEqualTo(pod("rows: [{drop: a, cells: [b, c]}, {drop: b, cells: []}]"));
  }

  @Test
  void theRequestCatchesUpBetweenEntries() {
    String entry =
        """
          - list: request.object.spec.l
            patchesJson6902: |-
              - op: add
                path: /spec/seen/-
                value: {{length(request.object.spec.seen)}}
        """;
    assertThat(patched("mutate:\n  foreach:\n" + entry + entry, pod("{l: [a, null, b], seen: []}")))
        .isEqualTo(pod("{l: [a, null, b], seen: [0, 0, 2, 2]}"));
  }

  @Test
  void isSkippedIfNoElementChangesAnything() {
    RuleResult result =
        result(MARK_EACH.formatted("containers", ONLY_B), pod("containers: [{name: a}]"));
    assertThat(result.status()).isEqualTo(Status.SKIP);
    assertThat(result.message()).isEqualTo("0 elements processed");
  }

  @Test
  void aMissingListOrAFailingElementIsAnError() {
    assertThat(error(MARK_EACH.formatted("volumes", ""), pod("{}")))
        .startsWith("failed to evaluate list request.object.spec.volumes: JMESPath query failed");
    assertThat(error(MARK_EACH.formatted("volumes", ""), pod("volumes: [{}, {name: a}]")))
        .startsWith("failed to mutate elements: variable substitution failed");
    assertThat(error(MARK_EACH.formatted("volumes", ONLY_B), pod("volumes: [{}]")))
        .startsWith(
            "failed to mutate elements: failed to evaluate mutate.foreach[0].preconditions");
  }
}
