package dev.pratique.offline.internal.suite;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.internal.document.Spelling;
import dev.pratique.offline.internal.resource.ResourceId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The resources and targets of a suite, indexed so that an expectation costs the same however many
 * there are.
 */
public final class SuiteResources {
  private static final int MOST_SUGGESTIONS = 20;
  private static final int MOST_EXPLAINED = 10;

  private final List<EvaluatedResource> evaluated;
  private final List<ResourceId> targets;
  private final ListMultimap<String, EvaluatedResource> evaluatedByName;
  private final ListMultimap<String, ResourceId> targetsByName;
  private final ListMultimap<ResourceId, ResourceResults> changedTargets =
      ArrayListMultimap.create();
  private final List<EvaluatedResource> payloads;
  private final Set<ResourceId> tested = new HashSet<>();
  private final Set<ResourceId> generated = new HashSet<>();
  private int suggestions;

  /** Decides each resource, and passes on its results. */
  public SuiteResources(
      List<EvaluatedResource> evaluated, List<ResourceId> targets, Consumer<RuleResult> results) {
    this.evaluated = evaluated;
    this.targets = targets;
    this.payloads = evaluated.stream().filter(EvaluatedResource::isPayload).toList();
    this.evaluatedByName =
        Multimaps.index(
            Iterables.filter(evaluated, resource -> !resource.isPayload()),
            resource -> resource.id().name());
    this.targetsByName = Multimaps.index(targets, ResourceId::name);
    for (EvaluatedResource resource : evaluated) {
      tested.add(resource.id().orInDefault());
      resource.results().forEach(results.andThen(result -> index(resource, result)));
    }
  }

  private void index(EvaluatedResource trigger, RuleResult result) {
    Map<ResourceId, List<ResourceChange>> byTarget = new HashMap<>();
    for (ResourceChange change : result.changes()) {
      if (change.rule().type() == Rule.Type.GENERATE) {
        generated.add(ResourceId.of(change.desired()).orInDefault());
      }
      change
          .parent()
          .or(change::original)
          .map(stored -> ResourceId.of(stored).orInDefault())
          .ifPresent(
              target -> byTarget.computeIfAbsent(target, any -> new ArrayList<>()).add(change));
    }
    byTarget.forEach(
        (target, changes) ->
            changedTargets.put(
                target,
                new ResourceResults(target, true, List.of(trigger), List.of(result), changes)));
  }

  public List<EvaluatedResource> all() {
    return evaluated;
  }

  boolean includes(ResourceId resource) {
    return tested.contains(resource.orInDefault());
  }

  boolean wasGenerated(ResourceId resource) {
    return generated.contains(resource.orInDefault());
  }

  /** Returns what some rules did to the targets and the resources of a name. */
  List<ResourceResults> observe(ResourceName name, List<Rule> rules) {
    boolean isAnyName = name.name().isEmpty();
    List<ResourceResults> observed = new ArrayList<>();
    if (rules.stream().anyMatch(rule -> rule.type() == Rule.Type.MUTATE_EXISTING)) {
      (isAnyName ? targets : targetsByName.get(name.name()))
          .stream()
              .filter(name::matches)
              .forEach(target -> observed.addAll(ofTarget(target, rules)));
    }
    for (EvaluatedResource resource :
        isAnyName ? evaluated : Iterables.concat(evaluatedByName.get(name.name()), payloads)) {
      if (resource.isNamedBy(name)) {
        observed.add(ResourceResults.ofTrigger(resource, rules));
      }
    }
    // A name that fits several resources, or no name, means those that the rule is about.
    List<ResourceResults> matched =
        observed.stream().filter(seen -> !seen.results().isEmpty()).toList();
    Set<ResourceId> listed = new HashSet<>();
    return matched.isEmpty()
        ? observed.stream().filter(seen -> listed.add(seen.id())).toList()
        : matched;
  }

  /** Returns one for each request that changed the target, or one without results if none did. */
  private List<ResourceResults> ofTarget(ResourceId target, List<Rule> rules) {
    List<ResourceResults> observed =
        changedTargets.get(target.orInDefault()).stream()
            .filter(seen -> rules.contains(seen.results().get(0).rule()))
            .map(
                seen ->
                    new ResourceResults(
                        target, true, seen.evaluated(), seen.results(), seen.changes()))
            .toList();
    List<EvaluatedResource> first =
        evaluated.subList(0, Math.min(evaluated.size(), MOST_EXPLAINED));
    return observed.isEmpty()
        ? List.of(new ResourceResults(target, true, first, List.of(), List.of()))
        : observed;
  }

  /** Returns help for a name that fits no resource, to go after a sentence. */
  String suggestionFor(String name) {
    Optional<ResourceId> namesake =
        Stream.concat(
                evaluatedByName.get(name).stream().map(EvaluatedResource::id),
                targetsByName.get(name).stream())
            .findFirst();
    if (namesake.isPresent()) {
      return "; there is " + namesake.get().orInDefault();
    }
    // Finding a near name means comparing with all of them.
    if (++suggestions > MOST_SUGGESTIONS) {
      return "";
    }
    List<String> names =
        Stream.concat(evaluated.stream().map(EvaluatedResource::id), targets.stream())
            .map(ResourceId::name)
            .toList();
    return Spelling.nearest(name, names).map(near -> "; try `" + near + "`").orElse("");
  }
}
