package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.CelFunction;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps stand for time here: a job that fits in a number of them linear in its size is linear. */
class WorkAndMemoryTest {
  private static final int SIZE = 20_000;
  private static final Limits LINEAR =
      Limits.defaults().withSteps(60L * SIZE).withTimeout(Duration.ofMinutes(1));

  private static RuleResult result(String kind, String fields, Object pod) {
    return Policies.compile(PolicyEngine.builder().limits(LINEAR), Policies.forPods(kind, fields))
        .evaluate(Request.create(pod))
        .results()
        .get(0);
  }

  private static String patching(String expression) {
    return "mutations: [{patchType: JSONPatch, jsonPatch: {expression: \"" + expression + "\"}}]";
  }

  @Test
  void aListOfPatchesCopiesWhatItChangesOnce() {
    RuleResult result =
        result(
            "MutatingPolicy",
            patching(
                "lists.range("
                    + SIZE
                    + ").map(i, JSONPatch{op: 'add', path: '/metadata/labels/k' + string(i), value: 'v'})"),
            Policies.POD);

    assertThat(result.patchedResource().orElseThrow().at("/metadata/labels")).hasSize(SIZE + 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "r.distinct() == r",
        "sets.equivalent(r, r.reverse())",
        "r.map(i, {'port': i}).distinct().size() == r.size()",
        "!sets.intersects(r.map(i, [i]), r.map(i, [-1 - i]))",
        "[1, 1.0, 1u, -0.0, 0, [1], [1.0], {'a': 1, 'b': 2}, {'b': 2.0, 'a': 1}].distinct().size() == 4"
      })
  void setsOfNumbersListsAndMapsAreHashed(String expression) {
    String fields =
        "validations: [{expression: \"cel.bind(r, lists.range("
            + SIZE
            + "), "
            + expression
            + ")\"}]";

    assertThat(result("ValidatingPolicy", fields, Policies.POD).message()).isEqualTo("success");
  }

  static Stream<Arguments> manyUsesOfOneValue() {
    return Stream.of(
        Arguments.of(
            "MutatingPolicy",
            patching(
                "lists.range(2000).map(i, JSONPatch{op: 'add', path: '/spec/k' + string(i), value: object.metadata})")),
        Arguments.of(
            "MutatingPolicy",
            "mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: \"Object{extra: lists.range(2000).map(i, object.metadata)}\"}}]"),
        Arguments.of(
            "GeneratingPolicy",
            "generate: [{expression: \"generator.apply('shop', lists.range(2000).map(i, object))\"}]"));
  }

  @ParameterizedTest
  @MethodSource("manyUsesOfOneValue")
  void eachUseOfASharedValueIsCharged(String kind, String fields) {
    JsonNode pod =
        Json.with(
            Policies.yaml(Policies.POD),
            List.of("metadata", "annotations", "big"),
            TextNode.valueOf("x".repeat(200_000)));

    assertThat(result(kind, fields, pod).message()).contains("(limit: outputSize)");
  }

  @Test
  void anInterruptStopsAnEvaluation() {
    Limits endless = Limits.defaults().withSteps(Long.MAX_VALUE).withTimeout(Duration.ofMinutes(1));
    CelFunction interrupt =
        CelFunction.of(
            "interrupt",
            0,
            arguments -> {
              Thread.currentThread().interrupt();
              return BooleanNode.TRUE;
            });
    PolicySet policies =
        Policies.compile(
            PolicyEngine.builder().limits(endless).function(interrupt),
            Policies.forPods(
                "ValidatingPolicy",
                "validations: [{expression: 'interrupt() && cel.bind(r, lists.range(9999), r.all(a, r.all(b, r.all(c, true))))'}]"));

    Decision decision = policies.evaluate(Request.create(Policies.POD));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(Policies.results(decision))
        .singleElement()
        .asString()
        .startsWith("ERROR")
        .contains("interrupted");
  }
}
