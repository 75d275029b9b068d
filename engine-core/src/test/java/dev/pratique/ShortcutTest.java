package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
  void generatedPatternsDecideAlikeWithAndWithoutShortcuts() {
    Set<Status> seen = EnumSet.noneOf(Status.class);
    for (int round = 0; round < 8; round++) {
      PolicySet policies = Fixtures.compile(policies(150, i -> "validate: " + validation()));
      for (int i = 0; i < 60; i++) {
        String resource = widget(i % 2 == 0 ? map(2) : value(2));
        for (Request request : List.of(Request.create(resource), Request.delete(resource))) {
          Decision decision = policies.evaluate(request);
          assertThat(decision.toString())
              .as(resource)
              .isEqualTo(policies.evaluate(request, EXPLAINED).toString());
          decision.results().forEach(result -> seen.add(result.status()));
        }
      }
    }
    assertThat(seen).contains(Status.PASS, Status.FAIL, Status.SKIP);
  }

  @Test
  @SuppressWarnings("serial")
  void manyPatternsThatPassLookAFieldUpOnce() {
    AtomicInteger lookUps = new AtomicInteger();
    Map<String, JsonNode> counting =
        new LinkedHashMap<>() {
          @Override
          public JsonNode get(Object key) {
            lookUps.incrementAndGet();
            return super.get(key);
          }
        };
    ObjectNode spec = new ObjectNode(JsonNodeFactory.instance, counting).put("size", 100);
    JsonNode resource = Fixtures.yaml(widget("{}")).<ObjectNode>deepCopy().set("spec", spec);
    PolicySet policies =
        Fixtures.compile(policies(50, i -> "validate: {pattern: {spec: {size: '>" + i + "'}}}"));

    assertThat(policies.evaluate(Request.create(resource)).results())
        .hasSize(50)
        .allMatch(result -> result.status() == Status.PASS);
    assertThat(lookUps).hasValue(1);
  }

  @Test
  void aPassingPatternYieldsToPreconditionsAndExceptions() {
    String pattern = "validate: {pattern: {kind: Widget}}";
    String onUpdate =
        "preconditions: [{key: '{{ request.operation }}', operator: Equals, value: UPDATE}], ";
    PolicySet policies =
        Fixtures.compile(
            policies(3, i -> (i == 1 ? onUpdate : "") + pattern)
                + """
                apiVersion: kyverno.io/v2
                kind: PolicyException
                metadata: {name: e}
                spec:
                  exceptions: [{policyName: p2, ruleNames: [r]}]
                  match: {any: [{resources: {kinds: [Widget]}}]}
                """);
    String resource = widget("{}");

    assertThat(policies.evaluate(Request.create(resource)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.SKIP, Status.SKIP);
    assertThat(policies.evaluate(Request.update(resource, resource)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.PASS, Status.SKIP);
  }

  @Test
  @SuppressWarnings("serial")
  void aWalkThatBreaksOffLetsNoRulePassUnchecked() {
    Map<String, JsonNode> unreadable =
        new LinkedHashMap<>() {
          @Override
          public JsonNode get(Object key) {
            throw new StackOverflowError();
          }
        };
    JsonNode resource =
        Fixtures.yaml(widget("{}"))
            .<ObjectNode>deepCopy()
            .set("spec", new ObjectNode(JsonNodeFactory.instance, unreadable));
    List<String> patterns = List.of("{kind: Widget}", "{kind: Gadget}", "{spec: {size: 1}}");
    PolicySet policies =
        Fixtures.compile(policies(3, i -> "validate: {pattern: " + patterns.get(i) + "}"));

    assertThat(policies.evaluate(Request.create(resource)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.PASS, Status.FAIL, Status.ERROR);
  }

  @Test
  void spacesAroundTheOperationArePartOfAConditionsKey() {
    List<String> keys =
        List.of("{{ request.operation }}", "{{ request.operation }} ", " {{request.operation}}");
    PolicySet policies =
        Fixtures.compile(
            policies(
                3,
                i ->
                    "validate: {deny: {conditions: [{key: '%s', operator: NotEquals, value: CREATE}]}}"
                        .formatted(keys.get(i))));

    for (EvaluationOptions options : List.of(EXPLAINED, EvaluationOptions.defaults())) {
      assertThat(policies.evaluate(Request.create(widget("{}")), options).results())
          .extracting(RuleResult::status)
          .containsExactly(Status.PASS, Status.FAIL, Status.FAIL);
    }
  }

  @Test
  void kindsPastTheRoomForPlansAreStillChecked() {
    PolicySet policies =
        Fixtures.compile(Fixtures.policy("Widget", "validate: {pattern: {spec: {size: 1}}}"));
    for (int i = 0; i < 1_000; i++) {
      String resource =
          "{apiVersion: %s/v1, kind: Widget, metadata: {name: w}, spec: {size: %s}}"
              .formatted("g".repeat(200) + i, i % 2);
      assertThat(policies.evaluate(Request.create(resource)).results())
          .extracting(RuleResult::status)
          .containsExactly(i % 2 == 1 ? Status.PASS : Status.FAIL);
    }
  }

  private static String policies(int count, IntFunction<String> fields) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                """
                apiVersion: kyverno.io/v1
                kind: ClusterPolicy
                metadata: {name: p%s}
                spec: {rules: [{name: r, match: {resources: {kinds: [Widget]}}, %s}]}
                ---
                """
                    .formatted(i, fields.apply(i)))
        .collect(Collectors.joining());
  }

  private static String widget(String spec) {
    return "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: " + spec + "}";
  }

  private String validation() {
    return random.nextInt(4) == 0
        ? "{anyPattern: [{spec: " + mapPattern(2) + "}, {spec: " + mapPattern(1) + "}]}"
        : "{pattern: {spec: " + mapPattern(2) + "}}";
  }

  private String mapPattern(int depth) {
    return List.of("a", "b").stream()
        .filter(key -> random.nextInt(3) > 0)
        .map(
            key -> {
              String anchor =
                  pick("%s", "=(%s)", "=(%s)", "=(%s)", "X(%s)", "(%s)", "<(%s)", "^(%s)");
              String pattern = anchor.startsWith("^") ? "[" + mapPattern(0) + "]" : pattern(depth);
              return "'" + anchor.replace("%s", key) + "': " + pattern;
            })
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private String pattern(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 0 -> pick("1", "'*'", "'?*'", "null", "true", "'>0'", "'x | y'", "[1]");
      case 1 -> "[" + mapPattern(depth - 1) + "]";
      default -> mapPattern(depth - 1);
    };
  }

  private String value(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> pick("0", "1", "x", "''", "null", "true", "[]", "[1]", "{}");
      case 1 -> "[" + map(depth - 1) + ", " + value(depth - 1) + "]";
      case 2 -> "[" + map(depth - 1) + "]";
      default -> map(depth - 1);
    };
  }

  private String map(int depth) {
    return List.of("a", "b").stream()
        .filter(key -> random.nextInt(3) > 0)
        .map(key -> key + ": " + value(depth))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
