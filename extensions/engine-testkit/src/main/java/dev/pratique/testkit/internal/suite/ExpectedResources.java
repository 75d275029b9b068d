package dev.pratique.testkit.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.testkit.internal.decision.Wording;
import dev.pratique.testkit.internal.resource.Normalization;
import dev.pratique.testkit.internal.resource.ResourceDiff;
import dev.pratique.testkit.internal.resource.ResourceId;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares patched, target and generated resources with the files that a suite names. */
final class ExpectedResources {
  record Mismatch(String reason, String details) {}

  private final List<Trial> trials;
  private final Map<Path, List<JsonNode>> files = new HashMap<>();

  ExpectedResources(List<Trial> trials) {
    this.trials = trials;
  }

  /** Throws {@link InvalidInputException} if a file cannot be read. */
  Optional<Mismatch> compare(Expectation expectation, List<Rule> rules, Observation observation) {
    Path patched = expectation.patched();
    Path generated = expectation.generated();
    Optional<Mismatch> ofPatched =
        patched == null ? Optional.empty() : patched(patched, expectation, rules, observation);
    Optional<Mismatch> ofGenerated =
        generated == null ? Optional.empty() : generated(generated, expectation, observation);
    return ofPatched.or(() -> ofGenerated);
  }

  private Optional<Mismatch> patched(
      Path file, Expectation expectation, List<Rule> rules, Observation observation) {
    List<JsonNode> expected = read(file);
    List<JsonNode> targets = desired(observation.changes().stream(), Rule.Type.MUTATE_EXISTING);
    if (!targets.isEmpty()) {
      return firstMismatch("target", targets, file);
    }
    if (observation.isTarget()
        || rules.stream().allMatch(rule -> rule.type() == Rule.Type.MUTATE_EXISTING)) {
      return expectation.status() == Status.PASS
          ? Optional.of(new Mismatch("No target was changed", ""))
          : Optional.empty();
    }
    Trial trial = observation.trials().get(0);
    Rule rule =
        observation.results().isEmpty() ? rules.get(0) : observation.results().get(0).rule();
    JsonNode actual = trial.resourceAfter(rule.policy());
    // One file often serves an entry's neighbours, and lists only the resources that change.
    if (expectation.status() == Status.SKIP && namesakes(actual, expected).isEmpty()) {
      return Optional.empty();
    }
    Optional<Mismatch> mismatch = mismatch("patched", asNamedIn(expected, actual), file);
    // Kyverno shows each policy of a CEL kind with the work of all of them.
    boolean mayBeFinal = mismatch.isPresent() && rule.origin().name().isEmpty();
    return mayBeFinal
            && mismatch("patched", asNamedIn(expected, trial.finalResource()), file).isEmpty()
        ? Optional.empty()
        : mismatch;
  }

  /** A file of one resource may serve others of the suite that differ from it only in name. */
  private JsonNode asNamedIn(List<JsonNode> expected, JsonNode actual) {
    if (expected.size() != 1) {
      return actual;
    }
    ResourceId model = ResourceId.of(expected.get(0)).orInDefault();
    return trials.stream().anyMatch(trial -> trial.id().orInDefault().equals(model))
        ? Json.with(actual, List.of("metadata", "name"), TextNode.valueOf(model.name()))
        : actual;
  }

  private Optional<Mismatch> generated(
      Path file, Expectation expectation, Observation observation) {
    List<JsonNode> expected = read(file);
    List<JsonNode> generated = desired(observation.changes().stream(), Rule.Type.GENERATE);
    if (generated.isEmpty()) {
      return expectation.status() == Status.PASS
          ? Optional.of(new Mismatch("Nothing was generated", ""))
          : Optional.empty();
    }
    return firstMismatch("generated", generated, file).or(() -> neverGenerated(expected, file));
  }

  // A file may be shared by several rules and triggers, so any of them may have made a resource.
  private Optional<Mismatch> neverGenerated(List<JsonNode> expected, Path file) {
    List<JsonNode> all =
        desired(
            trials.stream()
                .flatMap(trial -> trial.results().stream())
                .flatMap(result -> result.changes().stream()),
            Rule.Type.GENERATE);
    return expected.stream()
        .filter(resource -> namesakes(resource, all).isEmpty())
        .findFirst()
        .map(
            resource ->
                new Mismatch(
                    ResourceId.of(resource)
                        + " is in "
                        + file.getFileName()
                        + ", but was not generated",
                    ""));
  }

  private Optional<Mismatch> firstMismatch(String role, List<JsonNode> actual, Path file) {
    return actual.stream().flatMap(resource -> mismatch(role, resource, file).stream()).findFirst();
  }

  private Optional<Mismatch> mismatch(String role, JsonNode actual, Path file) {
    List<JsonNode> expected = read(file);
    List<JsonNode> candidates = namesakes(actual, expected);
    String subject = "The " + role + " resource " + ResourceId.of(actual);
    if (candidates.isEmpty() && expected.size() != 1) {
      return Optional.of(
          new Mismatch(
              subject + " is not in " + file.getFileName(),
              Wording.section("It is:", Manifests.toYaml(actual))));
    }
    List<String> diffs =
        (candidates.isEmpty() ? expected : candidates)
            .stream()
                .map(
                    candidate ->
                        ResourceDiff.between(
                            Normalization.forSuites(candidate), Normalization.forSuites(actual)))
                .toList();
    return diffs.contains("")
        ? Optional.empty()
        : Optional.of(
            new Mismatch(
                subject + " differs from " + file.getFileName(),
                Wording.section("Difference (- expected, + actual):", diffs.get(0))));
  }

  private static List<JsonNode> namesakes(JsonNode resource, List<JsonNode> among) {
    ResourceId id = ResourceId.of(resource).orInDefault();
    return among.stream().filter(other -> ResourceId.of(other).orInDefault().equals(id)).toList();
  }

  private static List<JsonNode> desired(Stream<ResourceChange> changes, Rule.Type type) {
    return changes
        .filter(change -> change.rule().type() == type)
        .map(ResourceChange::desired)
        .toList();
  }

  private List<JsonNode> read(Path file) {
    return files.computeIfAbsent(
        file, absent -> Manifests.of(file).read().stream().map(Manifest::tree).toList());
  }
}
