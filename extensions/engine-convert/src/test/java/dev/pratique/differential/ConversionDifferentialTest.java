package dev.pratique.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.Operation;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.convert.Conversion;
import dev.pratique.convert.Converter;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Converts generated rules one by one, and runs old and new on resources that the converter has not
 * seen. It takes the properties of {@link DifferentialTest}, and {@code -Ddifferential.rules} says
 * how many converted rules of each batch are tried.
 */
class ConversionDifferentialTest {
  private static final int RULES = Integer.getInteger("differential.rules", 3);
  private static final int CASES_SHOWN = Integer.getInteger("differential.shown", 3);

  private static final String UNPADDED = "\"d2U\"";

  private record Converted(JsonNode policy, Admission admission, String written) {}

  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> differences = new ArrayList<>();

  @ParameterizedTest
  @MethodSource("dev.pratique.differential.Topic#chosen")
  void aRuleAndItsConversionDecideAlike(Topic topic) {
    Dice dice = topic.dice();
    for (int round = 0; round < Topic.ROUNDS; round++) {
      Batch batch = Batches.about(topic, dice, Topic.SIZE);
      List<JsonNode> resources =
          batch.resources().stream().map(Storable::from).flatMap(Optional::stream).toList();
      batch.policies().stream()
          .flatMap(ConversionDifferentialTest::oneForEachRule)
          .map(policy -> deciding(policy, batch.admission(), resources))
          .flatMap(policy -> convert(policy, batch.admission().forOnly(policy)).stream())
          // Few rules about matching match any of the resources.
          .limit(topic == Topic.MATCH ? 10L * RULES : RULES)
          .forEach(rule -> compare(rule, resources));
    }
    System.out.printf(
        "%s converted, seed %d: %s, %d rules differ%n",
        topic, Topic.SEED, counts, differences.size());
    assertThat(
            differences.stream()
                .sorted(Comparator.comparingInt(String::length))
                .limit(CASES_SHOWN)
                .collect(Collectors.joining("\n")))
        .as("%s, seed %d", topic, Topic.SEED)
        .isEmpty();
    assertThat(counts).containsKey("results");
  }

  private static Stream<JsonNode> oneForEachRule(JsonNode policy) {
    return Trees.elements(policy.at("/spec/rules"))
        .map(
            rule -> {
              ObjectNode strict = rule.deepCopy();
              // The CEL kinds excuse no violation for being old.
              if (strict.get("validate") instanceof ObjectNode validate) {
                validate.put("allowExistingViolations", false);
              }
              return Trees.with(policy, "/spec/rules", Trees.list(strict));
            });
  }

  /**
   * A rule that shows a value fails whatever the value is, and messages are not compared. So it is
   * made to pass for the first value that it shows.
   */
  private static JsonNode deciding(JsonNode policy, Admission admission, List<JsonNode> resources) {
    String expected = "/spec/rules/0/validate/deny/conditions/all/0/value";
    if (!policy.at(expected).asText().equals(Rules.NEVER_SHOWN)) {
      return policy;
    }
    PolicySet showing = Answers.compile(List.of(policy), Admission.PLAIN).policies();
    return resources.stream()
        .flatMap(resource -> showing.evaluate(admission.request(resource)).results().stream())
        .filter(result -> result.status() == Status.FAIL && result.message().contains(", ["))
        .map(result -> result.message().substring(0, result.message().lastIndexOf(", [")))
        .<JsonNode>map(shown -> Trees.with(policy, expected, Trees.tree(shown)))
        .findFirst()
        .orElse(policy);
  }

  private Optional<Converted> convert(JsonNode policy, Admission admission) {
    Conversion conversion =
        Converter.create()
            .convert(Manifests.trees(List.of(policy)), Manifests.trees(admission.exceptions()));
    if (!conversion.leftOut().isEmpty()) {
      count("rules left out");
      return Optional.empty();
    }
    count("rules converted");
    return Optional.of(
        new Converted(policy, admission, String.join("---\n", conversion.files().values())));
  }

  private void compare(Converted rule, List<JsonNode> resources) {
    PolicySet before = Answers.compile(List.of(rule.policy), rule.admission).orElseThrow();
    PolicySet after = Answers.ENGINE.compile(Manifests.text(rule.written)).orElseThrow();
    for (JsonNode resource : resources) {
      Request request = rule.admission.request(resource);
      Decision old = before.evaluate(request);
      Decision converted = after.evaluate(request);
      if (!old.results().isEmpty()) {
        count("results");
      }
      if (!decideAlike(old, converted, request)) {
        differences.add(
            "%n  policy: %s%n  resource: %s%n  %s%n  before: %s%n  after: %s%n  outputs: %s%n%s"
                .formatted(
                    rule.policy,
                    resource,
                    rule.admission,
                    old.results(),
                    converted.results(),
                    JsonDiff.between(output(old), output(converted)),
                    rule.written));
        return;
      }
    }
  }

  /**
   * Allows for what the converter's guide names as limits of its check, or differences of the
   * kinds.
   */
  private static boolean decideAlike(Decision old, Decision converted, Request request) {
    boolean objected = !old.problems().isEmpty();
    boolean objects = !converted.problems().isEmpty();
    if (objects && !objected && !Storable.hasSchema(request.resource())) {
      return true;
    }
    if (!objects && hasError(old, "") && request.operation() == Operation.DELETE) {
      return true;
    }
    if (hasError(old, "illegal base64") && request.resource().toString().contains(UNPADDED)) {
      return true;
    }
    return objected == objects
        && old.allowed() == converted.allowed()
        && (objected || Json.equal(output(old), output(converted)));
  }

  private static boolean hasError(Decision decision, String words) {
    return decision.results().stream()
        .anyMatch(result -> result.status() == Status.ERROR && result.message().contains(words));
  }

  private static JsonNode output(Decision decision) {
    return Trees.list(decision.patchedResource())
        .addAll(
            decision.changes().stream()
                .map(change -> GeneratedLabels.removeFrom(change.desired()))
                .toList());
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}
