package dev.pratique.offline.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.resource.CompactManifests;
import dev.pratique.offline.internal.resource.Normalization;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.text.Descriptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares patched, target and generated resources with the files that a suite names. */
final class ExpectedResources {
  record Mismatch(String reason, String details) {}

  /** The documents of some files, and the first of them that no rule generated. */
  private record Expected(
      ListMultimap<ResourceId, JsonNode> byId, Optional<JsonNode> neverGenerated) {
    List<JsonNode> namesakesOf(JsonNode resource) {
      return byId.get(ResourceId.of(resource).orInDefault());
    }

    Optional<JsonNode> only() {
      return byId.size() == 1 ? byId.values().stream().findFirst() : Optional.empty();
    }
  }

  private final SuiteResources resources;
  private final Limits limits;
  private final Map<List<Path>, Expected> files = new HashMap<>();
  private final Map<List<Path>, InvalidInputException> unreadable = new HashMap<>();

  ExpectedResources(SuiteResources resources, Limits limits) {
    this.resources = resources;
    this.limits = limits;
  }

  /** Throws {@link InvalidInputException} if a file cannot be read. */
  Optional<Mismatch> compare(Expectation expectation, List<Rule> rules, ResourceResults seen) {
    Path patched = expectation.patched();
    List<Path> generated = expectation.generated();
    Optional<Mismatch> ofPatched =
        patched == null ? Optional.empty() : patched(List.of(patched), expectation, rules, seen);
    Optional<Mismatch> ofGenerated =
        generated.isEmpty() ? Optional.empty() : generated(generated, expectation, seen);
    return ofPatched.or(() -> ofGenerated);
  }

  private Optional<Mismatch> patched(
      List<Path> paths, Expectation expectation, List<Rule> rules, ResourceResults seen) {
    Expected expected = read(paths);
    List<JsonNode> targets = desired(seen.changes().stream(), Rule.Type.MUTATE_EXISTING);
    if (!targets.isEmpty()) {
      return firstMismatch("target", targets, paths);
    }
    if (seen.isTarget()
        || rules.stream().allMatch(rule -> rule.type() == Rule.Type.MUTATE_EXISTING)) {
      return expectation.status() == Status.PASS
          ? Optional.of(new Mismatch("No target was changed", ""))
          : Optional.empty();
    }
    EvaluatedResource resource = seen.evaluated().get(0);
    Rule rule = seen.results().isEmpty() ? rules.get(0) : seen.results().get(0).rule();
    JsonNode actual = resource.resourceAfter(rule.policy());
    // One file often serves an entry's neighbours, and lists only the resources that change.
    if (expectation.status() == Status.SKIP
        && !expectation.needsPatched()
        && expected.namesakesOf(actual).isEmpty()) {
      return Optional.empty();
    }
    Optional<Mismatch> mismatch = mismatch("patched", asNamedIn(expected, actual), paths);
    // Kyverno shows each policy of a CEL kind with the work of all of them.
    boolean mayBeFinal = mismatch.isPresent() && rule.origin().name().isEmpty();
    return mayBeFinal
            && mismatch("patched", asNamedIn(expected, resource.finalResource()), paths).isEmpty()
        ? Optional.empty()
        : mismatch;
  }

  /** A file of one resource may serve others of the suite that differ from it only in name. */
  private JsonNode asNamedIn(Expected expected, JsonNode actual) {
    return expected
        .only()
        .map(ResourceId::of)
        .filter(resources::includes)
        .map(
            model -> Json.with(actual, List.of("metadata", "name"), TextNode.valueOf(model.name())))
        .orElse(actual);
  }

  private Optional<Mismatch> generated(
      List<Path> paths, Expectation expectation, ResourceResults seen) {
    Expected expected = read(paths);
    List<JsonNode> generated = desired(seen.changes().stream(), Rule.Type.GENERATE);
    if (generated.isEmpty()) {
      return expectation.status() == Status.PASS
          ? Optional.of(new Mismatch("Nothing was generated", ""))
          : Optional.empty();
    }
    return firstMismatch("generated", generated, paths).or(() -> neverGenerated(expected, paths));
  }

  // A file may be shared by several rules and triggers, so any of them may have made a resource.
  private static Optional<Mismatch> neverGenerated(Expected expected, List<Path> paths) {
    return expected
        .neverGenerated()
        .map(
            resource ->
                new Mismatch(
                    ResourceId.of(resource)
                        + " is in "
                        + namesOf(paths)
                        + ", but was not generated",
                    ""));
  }

  private Optional<Mismatch> firstMismatch(String role, List<JsonNode> actual, List<Path> paths) {
    return actual.stream()
        .flatMap(resource -> mismatch(role, resource, paths).stream())
        .findFirst();
  }

  private Optional<Mismatch> mismatch(String role, JsonNode actual, List<Path> paths) {
    Expected expected = read(paths);
    List<JsonNode> candidates = expected.namesakesOf(actual);
    String subject = "The " + role + " resource " + ResourceId.of(actual);
    if (candidates.isEmpty() && expected.only().isEmpty()) {
      return Optional.of(
          new Mismatch(
              subject + " is not in " + namesOf(paths),
              Descriptions.section("It is:", Manifests.toYaml(actual))));
    }
    List<String> diffs =
        (candidates.isEmpty() ? expected.byId().values() : candidates)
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
                subject + " differs from " + namesOf(paths),
                Descriptions.section("Difference (- expected, + actual):", diffs.get(0))));
  }

  private static List<JsonNode> desired(Stream<ResourceChange> changes, Rule.Type type) {
    return changes
        .filter(change -> change.rule().type() == type)
        .map(ResourceChange::desired)
        .toList();
  }

  private Expected read(List<Path> paths) {
    InvalidInputException known = unreadable.get(paths);
    if (known != null) {
      throw known;
    }
    try {
      return files.computeIfAbsent(paths, this::load);
    } catch (InvalidInputException e) {
      unreadable.put(paths, e);
      throw e;
    }
  }

  private Expected load(List<Path> paths) {
    List<JsonNode> trees =
        new CompactManifests()
            .readAll(Manifests.of(paths.toArray(new Path[0])), limits, document -> {}).stream()
                .map(Manifest::tree)
                .toList();
    return new Expected(
        Multimaps.index(trees, tree -> ResourceId.of(tree).orInDefault()),
        trees.stream().filter(tree -> !resources.wasGenerated(ResourceId.of(tree))).findFirst());
  }

  private static String namesOf(List<Path> paths) {
    return paths.stream()
        .map(path -> String.valueOf(path.getFileName()))
        .collect(Collectors.joining(" or "));
  }
}
