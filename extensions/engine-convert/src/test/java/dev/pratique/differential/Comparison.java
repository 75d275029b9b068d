package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives batches to both engines, and keeps count of what was compared and what differs. */
final class Comparison {
  private final Kyverno kyverno;
  final List<Mismatch> mismatches = new ArrayList<>();

  /** What Kyverno printed, for each batch that it did not survive. */
  final Map<Batch, String> crashes = new LinkedHashMap<>();

  /** How many rule results were compared, by Kyverno's status. */
  final Map<String, Integer> compared = new TreeMap<>();

  int policies;
  int policiesRefused;

  Comparison(Kyverno kyverno) {
    this.kyverno = kyverno;
  }

  int results() {
    return compared.values().stream().mapToInt(Integer::intValue).sum();
  }

  void add(Batch batch) throws IOException, InterruptedException {
    try {
      compare(batch, kyverno.apply(batch), Answers.ofPratique(batch));
    } catch (Kyverno.Crash crash) {
      crashes.put(batch, crash.getMessage());
    }
  }

  private void compare(Batch batch, Answers theirs, Answers ours) {
    Map<String, JsonNode> accepted = new HashMap<>();
    for (JsonNode policy : batch.policies()) {
      Mismatch.Side left = acceptance(theirs.refusedPolicies.get(Batch.name(policy)));
      Mismatch.Side right = acceptance(ours.refusedPolicies.get(Batch.name(policy)));
      if (!left.status().equals(right.status())) {
        mismatches.add(
            new Mismatch(policy, batch.resources().get(0), Admission.PLAIN, left, right));
      } else if (left.status().equals("accepted")) {
        accepted.put(Batch.name(policy), policy);
      }
    }
    policies += batch.policies().size();
    policiesRefused += batch.policies().size() - accepted.size();

    Map<String, List<Answers.Key>> keys =
        Stream.concat(theirs.results.keySet().stream(), ours.results.keySet().stream())
            .distinct()
            .filter(key -> accepted.containsKey(key.policy()))
            .collect(Collectors.groupingBy(Answers.Key::resource));
    for (JsonNode resource : batch.resources()) {

      for (Answers.Key key : keys.getOrDefault(Batch.name(resource), List.of())) {
        compare(key, accepted.get(key.policy()), resource, batch.admission(), theirs, ours);
      }
    }
  }

  private void compare(
      Answers.Key key,
      JsonNode policy,
      JsonNode resource,
      Admission admission,
      Answers theirs,
      Answers ours) {
    Answers.Result left = theirs.result(key);
    Answers.Result right = ours.result(key);
    JsonNode leftOutput = theirs.output(resource);
    JsonNode rightOutput = ours.output(resource);
    compared.merge(left.status(), 1, Integer::sum);
    if (!left.agreesWith(right) || !Json.equal(leftOutput, rightOutput)) {
      mismatches.add(
          new Mismatch(
              withOnly(key.rule(), policy),
              resource,
              admission.forOnly(policy),
              new Mismatch.Side(left.status(), left.message(), leftOutput),
              new Mismatch.Side(right.status(), right.message(), rightOutput)));
    }
  }

  private static Mismatch.Side acceptance(String refusal) {
    return refusal == null
        ? new Mismatch.Side("accepted", "")
        : new Mismatch.Side("refused", refusal);
  }

  private static JsonNode withOnly(String rule, JsonNode policy) {
    for (JsonNode candidate : policy.at("/spec/rules")) {
      if (candidate.path("name").asText().equals(rule.replaceFirst("^autogen-(cronjob-)?", ""))) {
        return Trees.with(policy, "/spec/rules", list(candidate));
      }
    }
    return policy;
  }
}
