package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.Compilation;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.RuleResult;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What one engine said about a batch. */
final class Answers {
  static final PolicyEngine ENGINE = PolicyEngine.create();

  /** One rule on one resource. The rule may be one that autogen made. */
  record Key(String policy, String rule, String resource) {}

  record Result(String status, String message) {
    static final Result NONE = new Result("none", "");

    /** Only the message of a failure is promised to be Kyverno's. */
    boolean agreesWith(Result other) {
      return status.equals(other.status)
          && (!status.equals("fail") || message.equals(other.message));
    }

    @Override
    public String toString() {
      return status + " " + message;
    }
  }

  final Map<Key, Result> results = new LinkedHashMap<>();

  /** The reason, by the name of the policy. */
  final Map<String, String> refusedPolicies = new HashMap<>();

  /** By the name of the resource. */
  final Map<String, JsonNode> mutated = new HashMap<>();

  /** By their own names, which start with the trigger's. */
  final Map<String, JsonNode> generated = new TreeMap<>();

  void add(Key key, Result result) {
    results.merge(
        key,
        result,
        (first, second) -> new Result(first.status + "+" + second.status, first.message));
  }

  Result result(Key key) {
    return results.getOrDefault(key, Result.NONE);
  }

  /** Returns a resource as it is after mutation, followed by what it generated. */
  ArrayNode output(JsonNode resource) {
    String name = Batch.name(resource);
    ArrayNode output = list(mutated.getOrDefault(name, resource));
    generated.forEach(
        (made, document) -> {
          if (made.equals(name) || made.startsWith(name + "-")) {
            output.add(document);
          }
        });
    return output;
  }

  static Compilation compile(List<JsonNode> policies, Admission admission) {
    return ENGINE.compile(
        Manifests.text(Batch.yaml(policies)), Manifests.text(Batch.yaml(admission.exceptions())));
  }

  static Answers ofPratique(Batch batch) {
    Answers answers = new Answers();
    Compilation compilation = compile(batch.policies(), batch.admission());
    for (Diagnostic diagnostic : compilation.diagnostics()) {
      if (diagnostic.isError()) {
        answers.refusedPolicies.put(diagnostic.policy().orElseThrow(), diagnostic.message());
      }
    }
    for (JsonNode resource : batch.resources()) {
      String name = Batch.name(resource);
      Decision decision = compilation.policies().evaluate(batch.admission().request(resource));
      for (RuleResult result : decision.results()) {
        answers.add(
            new Key(result.policy().name(), result.rule().name(), name),
            new Result(result.status().name().toLowerCase(Locale.ROOT), result.message()));
      }
      answers.mutated.put(name, decision.patchedResource());
      decision
          .changes()
          .forEach(change -> answers.generated.put(Batch.name(change.desired()), change.desired()));
    }
    return answers;
  }
}
