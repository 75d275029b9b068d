package dev.pratique.convert.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.convert.internal.check.Effects;
import dev.pratique.convert.internal.check.Probe;
import dev.pratique.convert.internal.check.SelfCheck;
import dev.pratique.convert.internal.policy.Output;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes the resources of the self-check as a suite, with the results that both dialects gave. */
public final class DerivedSuite {
  private static final int MOST_FOR_A_RULE = 100;

  private final Map<String, List<JsonNode>> files = new LinkedHashMap<>();
  private final Map<ObjectNode, ArrayNode> expectations = new LinkedHashMap<>();
  private final Set<String> names = new HashSet<>();
  private final PolicySet policies;
  private final SelfCheck check;
  private final ResourceSchemas schemas;

  private DerivedSuite(PolicySet policies, SelfCheck check, ResourceSchemas schemas) {
    this.schemas = schemas;
    this.policies = policies;
    this.check = check;
  }

  /**
   * Returns the files by name; none if every request needs more than a resource, such as a user.
   */
  public static Map<String, String> of(
      String stem,
      List<JsonNode> documents,
      List<Map<Probe, Effects>> rules,
      SelfCheck check,
      ResourceSchemas schemas) {
    DerivedSuite derived =
        new DerivedSuite(
            check
                .compile(
                    documents.stream()
                        .filter(each -> !Json.text(each, "kind").contains("ImageValidating"))
                        .toList())
                .policies(),
            check,
            schemas);
    rules.forEach(tried -> sample(tried).forEach(derived::add));
    if (derived.expectations.isEmpty()) {
      return Map.of();
    }
    ObjectNode suite = TestFormat.suite(stem);
    suite.putArray("policies").add(TestFormat.UP + stem + ".yaml");
    if (!documents.stream().allMatch(TestFormat::isPolicy)) {
      suite.putArray("exceptions").add(TestFormat.UP + stem + ".exceptions.yaml");
    }
    suite.putArray("resources").add("resources.yaml");
    derived.expectations.forEach(
        (expectation, resources) ->
            suite.withArray("results").add(expectation.deepCopy().set("resources", resources)));
    Map<String, String> texts = new LinkedHashMap<>(Map.of(TestFormat.FILE, Output.yaml(suite)));
    derived.files.forEach((name, content) -> texts.put(name, Output.yaml(content)));
    return texts;
  }

  /** Takes as many of each outcome, since a rule with many fields has mostly one. */
  private static List<Probe> sample(Map<Probe, Effects> tried) {
    Map<Status, List<Probe>> byOutcome = new EnumMap<>(Status.class);
    Set<JsonNode> seen = new HashSet<>();
    tried.forEach(
        (probe, effects) -> {
          boolean isDerived =
              probe
                  .request()
                  .manifest()
                  .filter(given -> !given.position().file().startsWith("<"))
                  .isEmpty();
          if (isDerived
              && probe.needsOnlyItsResource()
              && probe.fit() == Probe.Fit.VALID
              && effects.status() != Status.ERROR
              && seen.add(probe.request().resource())) {
            byOutcome.computeIfAbsent(effects.status(), unseen -> new ArrayList<>()).add(probe);
          }
        });
    return byOutcome.values().stream()
        .flatMap(
            probes ->
                IntStream.range(0, probes.size())
                    .filter(i -> i % (1 + probes.size() * byOutcome.size() / MOST_FOR_A_RULE) == 0)
                    .mapToObj(probes::get))
        .toList();
  }

  /** A suite tells resources apart by name. One keeps its own if the rule may be about that. */
  private void add(Probe probe) {
    JsonNode original = probe.request().resource();
    String name = Output.unique(original.at("/metadata/name").asText("example"), names);
    JsonNode resource = Json.with(original, List.of("metadata", "name"), TextNode.valueOf(name));
    Decision decision =
        check.decide(
            policies,
            new Probe(
                Request.create(resource), probe.namespaceLabels(), probe.stored(), probe.fit()));
    List<RuleResult> results = decision.results();
    if (!fitsItsSchema(resource)
        || results.isEmpty()
        || results.stream().anyMatch(result -> result.status() == Status.ERROR)) {
      return;
    }
    file("resources.yaml").add(resource);
    for (RuleResult result : results) {
      String policy = result.policy().name();
      ObjectNode expectation =
          TestFormat.expectation(result.policy().manifest().tree())
              .put("kind", Json.text(resource, "kind"));
      if (result.patchedResource().isPresent()) {
        expectation.put("patchedResources", policy + ".patched.yaml");
        file(policy + ".patched.yaml").add(result.patchedResource().get());
      }
      if (!result.changes().isEmpty()) {
        // Two triggers may make different resources of one name.
        String generated = "generated/" + Output.safe(policy + "-" + name) + ".yaml";
        expectation.put("generatedResource", generated);
        result
            .changes()
            .forEach(change -> file(generated).add(GeneratedLabels.removeFrom(change.desired())));
      }
      expectation.put("result", result.status().name().toLowerCase(Locale.ROOT));
      expectations.computeIfAbsent(expectation, unseen -> Json.array()).add(name);
    }
  }

  /** A number that is written as a text is tried too, but no cluster would take it. */
  private boolean fitsItsSchema(JsonNode resource) {
    List<Diagnostic> problems = new ArrayList<>();
    Field root = Field.of(Manifests.trees(List.of(resource)).read().get(0), problems::add);
    schemas.check(
        root, Json.text(resource, "apiVersion"), Json.text(resource, "kind"), problems::add);
    return problems.isEmpty();
  }

  private List<JsonNode> file(String name) {
    return files.computeIfAbsent(name, unseen -> new ArrayList<>());
  }
}
