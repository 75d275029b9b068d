package dev.pratique.testkit;

import dev.pratique.Compilation;
import dev.pratique.EvaluationOptions;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.testkit.internal.resource.ResourceId;
import dev.pratique.testkit.internal.suite.Expectation;
import dev.pratique.testkit.internal.suite.Finding;
import dev.pratique.testkit.internal.suite.Judge;
import dev.pratique.testkit.internal.suite.Selector;
import dev.pratique.testkit.internal.suite.Suite;
import dev.pratique.testkit.internal.suite.SuiteFiles;
import dev.pratique.testkit.internal.suite.Trial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Loads what one suite names, decides its resources and judges its expectations. */
final class SuiteRun {
  private final Suite suite;
  private final Consumer<PolicyEngine.Builder> settings;
  private final Coverage coverage;
  private final Map<String, Position> untestedNamesakes = new HashMap<>();

  SuiteRun(Suite suite, Consumer<PolicyEngine.Builder> settings, Coverage coverage) {
    this.suite = suite;
    this.settings = settings;
    this.coverage = coverage;
  }

  /** Throws {@link InvalidInputException} if a file other than a policy cannot be read. */
  List<Finding> run(Selector selector) {
    List<Expectation> expectations =
        suite.expectations().stream().filter(selector::selects).toList();
    if (expectations.isEmpty() && suite.checks().isEmpty()) {
      return List.of();
    }
    List<Manifest> resources = distinct(files(suite.resources()).read());
    List<Manifest> targets = files(suite.targets()).read();
    Scenario scenario = scenario(targets);
    Compilation compilation = compile(scenario);
    if (changesStoredResources(compilation.policies())) {
      // Kyverno also finds targets among the resources under test; other rules do not see them.
      targets =
          Stream.concat(resources.stream().filter(SuiteRun::canBeStored), targets.stream())
              .toList();
      scenario = scenario(targets);
      compilation = compile(scenario);
    }
    List<Trial> trials = trials(scenario, compilation.policies(), resources);
    coverage.include(compilation.policies());
    trials.forEach(trial -> trial.results().forEach(coverage::noteRun));

    Judge judge =
        new Judge(
            compilation,
            trials,
            targets.stream().map(target -> ResourceId.of(target.tree())).distinct().toList(),
            coverage::record);
    List<Finding> findings = new ArrayList<>();
    expectations.forEach(expectation -> findings.addAll(judge.judge(expectation)));
    suite
        .checks()
        .forEach(check -> findings.addAll(check.judge(trials, selector, coverage::record)));
    judge.unreportedErrors(suite.position()).ifPresent(findings::add);
    return findings.stream().map(this::notingNamesake).toList();
  }

  private Compilation compile(Scenario scenario) {
    PolicyEngine.Builder engine = PolicyEngine.builder().sources(scenario);
    settings.accept(engine);
    return engine
        .build()
        .compile(
            files(suite.policies()).filter(PolicyDocuments::isPolicy),
            files(suite.exceptions()).filter(PolicyDocuments::isPolicy));
  }

  private static boolean changesStoredResources(PolicySet policies) {
    return policies.policies().stream()
        .flatMap(policy -> policy.rules().stream())
        .anyMatch(rule -> rule.type() == Rule.Type.MUTATE_EXISTING);
  }

  private static boolean canBeStored(Manifest resource) {
    ResourceId id = ResourceId.of(resource.tree());
    return !id.apiVersion().isEmpty() && !id.kind().isEmpty() && !id.name().isEmpty();
  }

  private Scenario scenario(List<Manifest> targets) {
    Scenario.Builder scenario = Scenario.builder();
    Optional.ofNullable(suite.variables()).map(Manifests::of).ifPresent(scenario::values);
    Optional.ofNullable(suite.values()).ifPresent(scenario::values);
    Optional.ofNullable(suite.userInfo()).map(Manifests::of).ifPresent(scenario::userInfo);
    Optional.ofNullable(suite.context()).map(Manifests::of).ifPresent(scenario::context);
    suite.clusterResources().stream()
        .map(SuiteFiles::clusterResources)
        .forEach(scenario::resources);
    return scenario.resources(files(suite.stored())).resources(Manifests.trees(targets)).build();
  }

  private List<Trial> trials(Scenario scenario, PolicySet policies, List<Manifest> resources) {
    EvaluationOptions allPhases =
        EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());
    List<Trial> trials = new ArrayList<>();
    for (Manifest resource : resources) {
      trials.add(
          new Trial(
              ResourceId.of(resource.tree()),
              allPhases,
              options -> scenario.evaluate(policies, resource, options)));
    }
    Path payload = suite.payload();
    if (payload != null) {
      Request request = Request.payload(payload);
      trials.add(
          new Trial(
              new ResourceId("", "", "", String.valueOf(payload.getFileName())),
              scenario.addValuesTo(allPhases),
              options -> List.of(policies.evaluate(request, options))));
    }
    return trials;
  }

  // Of two resources with one name Kyverno tests the first, and suites count on it.
  private List<Manifest> distinct(List<Manifest> resources) {
    Map<ResourceId, Manifest> first = new HashMap<>();
    List<Manifest> distinct = new ArrayList<>();
    for (Manifest resource : resources) {
      ResourceId id = ResourceId.of(resource.tree()).orInDefault();
      Manifest earlier = id.name().isEmpty() ? null : first.putIfAbsent(id, resource);
      if (earlier == null) {
        distinct.add(resource);
      } else if (!earlier.tree().equals(resource.tree())) {
        untestedNamesakes.put(ResourceId.of(earlier.tree()).toString(), resource.position());
      }
    }
    return distinct;
  }

  private Finding notingNamesake(Finding finding) {
    Position namesake = untestedNamesakes.get(finding.label().resource());
    return namesake == null
        ? finding
        : finding.withNote("the resource of the same name at " + namesake + " is not tested");
  }

  private static Manifests files(List<Path> paths) {
    return Manifests.of(paths.toArray(new Path[0]));
  }
}
