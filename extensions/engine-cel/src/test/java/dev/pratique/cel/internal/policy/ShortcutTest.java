package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An explained evaluation takes no shortcut, so it is the oracle for one that does. */
class ShortcutTest {
  private static final EvaluationOptions EXPLAINED = EvaluationOptions.defaults().withExplanation();

  private final Random random = new Random(1);

  @Test
  void generatedConditionsDecideAlikeWithAndWithoutShortcuts() {
    Set<Status> seen = EnumSet.noneOf(Status.class);
    PolicySet policies =
        Policies.compile(
            policies(
                400,
                i ->
                    """
                    variables:
                    - {name: part, expression: "%s"}
                    - {name: holds, expression: "%s"}
                    validations: [{expression: "%s"}]
                    """
                        .formatted(
                            "dyn(" + path("object.spec") + ")",
                            condition("object.spec", 1),
                            pick(
                                condition("object.spec", 2),
                                condition("variables.part", 1),
                                "!variables.holds",
                                "variables.holds || " + condition("object.spec", 0)))));
    for (int i = 0; i < 100; i++) {
      String spec = map(2);
      String pod = "{apiVersion: v1, kind: Pod, metadata: {name: w}, spec: " + spec + "}";
      String deployment =
          "{apiVersion: apps/v1, kind: Deployment, metadata: {name: w}, spec: {a: "
              + value(1)
              + pick(", template: {spec: " + spec + "}", ", template: {spec: " + map(1) + "}", "")
              + "}}";
      for (Request request :
          List.of(
              Request.create(pod), i % 5 == 0 ? Request.delete(pod) : Request.create(deployment))) {
        Decision decision = policies.evaluate(request);
        assertThat(Policies.results(decision))
            .as(request.resource().toString())
            .isEqualTo(Policies.results(policies.evaluate(request, EXPLAINED)));
        decision.results().forEach(result -> seen.add(result.status()));
      }
    }
    assertThat(seen).contains(Status.PASS, Status.FAIL, Status.ERROR);
  }

  @Test
  @SuppressWarnings("serial")
  void manyPoliciesThatPassLookAFieldUpOnce() {
    AtomicInteger lookUps = new AtomicInteger();
    Map<String, JsonNode> counting =
        new LinkedHashMap<>() {
          @Override
          public JsonNode get(Object key) {
            lookUps.incrementAndGet();
            return super.get(key);
          }
        };
    ObjectNode spec = new ObjectNode(JsonNodeFactory.instance, counting);
    spec.putArray("containers").addObject().put("size", 100);
    JsonNode pod = Policies.yaml(Policies.POD).<ObjectNode>deepCopy().set("spec", spec);
    PolicySet policies =
        Policies.compile(
            policies(
                20,
                i ->
                    "validations: [{expression: 'object.spec.containers.all(c, c.?size.orValue(0) > "
                        + i
                        + ")'}]"));

    assertThat(Policies.results(policies.evaluate(Request.create(pod))))
        .hasSize(20)
        .containsOnly("PASS success");
    assertThat(lookUps).hasValue(1);
  }

  @Test
  void onlyPoliciesWithOneNamespaceSelectorShareItsAnswer() {
    List<String> stages = List.of("prod", "prod", "test", "test", "prod");
    PolicySet policies =
        Policies.compile(
            IntStream.range(0, stages.size())
                .mapToObj(
                    i ->
                        Policies.document(
                                "ValidatingPolicy",
                                """
                                matchConstraints:
                                  namespaceSelector: {matchLabels: {stage: %s}}
                                  resourceRules: [%s]
                                validations: [{expression: 'false', message: of%s}]
                                """
                                    .formatted(stages.get(i), Policies.rule("", "pods"), i))
                            .replace("{name: p}", "{name: p" + i + "}"))
                .collect(Collectors.joining()));
    Request pod = Request.create(Policies.POD);

    assertThat(Policies.results(policies.evaluate(pod)))
        .containsExactly("FAIL of0", "FAIL of1", "FAIL of4");
    assertThat(
            Policies.results(policies.evaluate(pod.withNamespaceLabels(Map.of("stage", "test")))))
        .containsExactly("FAIL of2", "FAIL of3");
  }

  @Test
  void aSourceThatWasNeverGivenIsAnErrorThoughALaterOperandIsTrue() {
    String policy =
        Policies.forPods(
            "ValidatingPolicy",
            """
            validations:
            - expression: has(resource.Get('v1', 'configmaps', 'shop', 'one').data) || has(object.spec)
            """);

    assertThat(
            Policies.compile(PolicyEngine.builder(), policy)
                .evaluate(Request.create(Policies.POD))
                .results())
        .singleElement()
        .matches(result -> result.status() == Status.ERROR);
  }

  @Test
  void variablesThatDoubleOneAnotherAreNotExpanded() {
    String variables =
        IntStream.range(1, 60)
            .mapToObj(
                i ->
                    "- {name: v%s, expression: variables.v%2$s && variables.v%2$s}\n"
                        .formatted(i, i - 1))
            .collect(Collectors.joining());
    String policy =
        Policies.forPods(
            "ValidatingPolicy",
            "variables:\n- {name: v0, expression: has(object.spec)}\n"
                + variables
                + "validations: [{expression: variables.v59}]");

    assertThat(Policies.results(policy, Policies.POD)).containsExactly("PASS success");
  }

  @Test
  void nestedLoopsOverJoinedListsAreNotExpanded() {
    String loop = "(%s.?a.orValue([]) + %1$s.?b.orValue([]) + %1$s.?c.orValue([])).all(e%s, ";
    String loops =
        IntStream.range(0, 25)
            .mapToObj(i -> loop.formatted(i == 0 ? "object" : "e" + (i - 1), i))
            .collect(Collectors.joining());
    String policy =
        Policies.forPods(
            "ValidatingPolicy",
            "validations: [{expression: '" + loops + "has(e24.a)" + ")".repeat(25) + "'}]");

    assertThat(Policies.results(policy, Policies.POD)).containsExactly("PASS success");
  }

  private static String policies(int count, IntFunction<String> fields) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Policies.forPods("ValidatingPolicy", fields.apply(i))
                    .replace("{name: p}", "{name: p" + i + "}"))
        .collect(Collectors.joining());
  }

  private String condition(String root, int depth) {
    String element = "e" + depth;
    return switch (random.nextInt(depth == 0 ? 4 : 10)) {
      case 0 -> "has(" + root + pick(".a", ".a.b", ".b", ".?a.b") + ")";
      case 1 -> operand(root, "true", "false");
      case 2, 3 ->
          operand(root, "0", "1", "'x'", "null")
              + pick(
                  " == 1",
                  " != 1",
                  " == 'x'",
                  " > 0",
                  " <= 0.5",
                  " == null",
                  " in ['x']",
                  " == []");
      case 4 -> "!(" + condition(root, depth - 1) + ")";
      case 5, 6 ->
          "("
              + condition(root, depth - 1)
              + pick(" && ", " || ")
              + condition(root, depth - 1)
              + ")";
      default ->
          "("
              + operand(root, "[]", "[]", "[1]")
              + pick("", " + " + operand(root, "[]"))
              + pick(").all(", ").all(", ").exists(")
              + element
              + ", "
              + condition(pick(element, element, element, root), depth - 1)
              + ")";
    };
  }

  private String operand(String root, String... fallbacks) {
    return "dyn("
        + path(root)
        + pick(
            "", ".orValue(dyn(" + pick(fallbacks) + "))", ".orValue(dyn(" + pick(fallbacks) + "))")
        + ")";
  }

  private String path(String root) {
    return root + pick(".a", ".?a", ".?b", ".?b", ".a.?b", ".?a.b", ".?b.?a");
  }

  private String value(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> pick("0", "1", "1.5", "x", "null", "true", "false", "[]", "[1]", "{}");
      case 1 -> "[" + map(depth - 1) + ", " + value(depth - 1) + "]";
      case 2 -> "[" + map(depth - 1) + "]";
      default -> map(depth - 1);
    };
  }

  private String map(int depth) {
    return List.of("a", "b").stream()
        .filter(key -> random.nextInt(3) > 0)
        .map(key -> key + ": " + value(random.nextInt(depth + 1)))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
