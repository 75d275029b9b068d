package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** One rule and one resource on which the engines disagree. */
record Mismatch(
    JsonNode policy, JsonNode resource, Admission admission, Side kyverno, Side pratique) {
  /** The status is a rule's, or else {@code none}, {@code accepted} or {@code refused}. */
  record Side(String status, String message, JsonNode output) {
    Side(String status, String message) {
      this(status, message, list());
    }
  }

  JsonNode rule() {
    return policy.at("/spec/rules/0");
  }

  /** Takes a regular expression for each engine's status. */
  boolean is(String kyvernos, String ours) {
    return kyverno.status.matches(kyvernos) && pratique.status.matches(ours);
  }

  boolean calls(String function) {
    return rule().toString().contains(function + "(");
  }

  /** Returns whether Pratique, on its way to its answer, evaluated a condition like this. */
  boolean compared(String operator, BiPredicate<JsonNode, JsonNode> operands) {
    // The look at the text spares most mismatches a compilation.
    return Stream.concat(Stream.of(rule()), admission.exceptions().stream())
            .flatMap(document -> document.findValuesAsText("operator").stream())
            .anyMatch(written -> written.matches(operator))
        && steps()
            .anyMatch(
                step ->
                    step.kind() == Explanation.Kind.CONDITION
                        && step.values().size() == 2
                        && step.text().matches("(?s).* " + operator + " .*")
                        && operands.test(step.values().get(0), step.values().get(1)));
  }

  /** Returns whether the conditions of an exception read a key that the resource lacks. */
  boolean hasBrokenException() {
    JsonNode ownKind = object("resources", object("kinds", list(resource.get("kind"))));
    return admission.exceptions().stream()
        .flatMap(exception -> exception.at("/spec/conditions").findValues("key").stream())
        .anyMatch(key -> lacksKey(ownKind, reading(key)));
  }

  /** Returns whether an element lacks a key that an {@code any} reads before its last condition. */
  boolean hasAlternativeAfterMissingKey() {
    for (JsonNode loop : rule().at("/validate/foreach")) {
      JsonNode any = loop.at("/preconditions/any");
      for (int i = 0; i < any.size() - 1; i++) {
        JsonNode each = reading(any.get(i).get("key")).set("list", loop.get("list"));
        if (lacksKey(rule().get("match"), object("foreach", list(each)))) {
          return true;
        }
      }
    }
    return false;
  }

  private static ObjectNode reading(JsonNode key) {
    JsonNode never = object("key", key, "operator", "Equals", "value", "never");
    return object("deny", object("conditions", list(never)));
  }

  private boolean lacksKey(JsonNode match, JsonNode validation) {
    JsonNode probe = object("name", "probe", "match", match, "validate", validation);
    return Answers.compile(List.of(Trees.with(policy, "/spec/rules", list(probe))), Admission.PLAIN)
        .policies()
        .evaluate(admission.request(resource))
        .results()
        .stream()
        .anyMatch(result -> result.message().contains("Unknown key"));
  }

  boolean loopsOverSeveral() {
    return steps()
        .anyMatch(step -> step.text().startsWith("the list ") && step.values().get(0).size() > 1);
  }

  private Stream<Explanation.Step> steps() {
    return Answers.compile(List.of(policy), admission)
        .policies()
        .evaluate(admission.request(resource), EvaluationOptions.defaults().withExplanation())
        .explanation()
        .orElseThrow()
        .steps()
        .stream();
  }

  /** Mismatches of one kind often have one cause. */
  String kind() {
    return kyverno.status + " in Kyverno, " + pratique.status + " in Pratique";
  }

  @Override
  public String toString() {
    String outputs =
        Json.equal(kyverno.output, pratique.output)
            ? ""
            : "  from Kyverno's output to Pratique's: "
                + JsonDiff.between(kyverno.output, pratique.output)
                + "\n";
    return "  policy: %s\n  resource: %s\n  %s\n  Kyverno: %s %s\n  Pratique: %s %s\n%s"
        .formatted(
            policy,
            resource,
            admission,
            kyverno.status,
            kyverno.message,
            pratique.status,
            pratique.message,
            outputs);
  }
}
