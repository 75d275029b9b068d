package dev.pratique.offline.suite;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Linter;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.offline.input.PolicyDocuments;
import dev.pratique.offline.internal.file.Chunks;
import dev.pratique.offline.internal.file.Fragment;
import dev.pratique.offline.internal.resource.CompactManifests;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.suite.AssertionCheck;
import dev.pratique.offline.internal.suite.Assessment;
import dev.pratique.offline.internal.suite.EvaluatedResource;
import dev.pratique.offline.internal.suite.Expectation;
import dev.pratique.offline.internal.suite.ExpectationChecker;
import dev.pratique.offline.internal.suite.Suite;
import dev.pratique.offline.internal.suite.SuiteFiles;
import dev.pratique.offline.internal.suite.SuiteResources;
import dev.pratique.offline.internal.suite.TestSelector;
import dev.pratique.offline.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads what one suite names, decides its resources and checks its expectations. */
final class SuiteRun {
  private static final int MOST_WARNINGS = 50;

  private final Suite suite;
  private final Limits limits;
  private final Consumer<PolicyEngine.Builder> settings;
  private final RuleCoverage coverage;
  private final Map<String, Position> untestedNamesakes = new HashMap<>();
  private final Set<Diagnostic> reported = new HashSet<>();

  SuiteRun(
      Suite suite, Limits limits, Consumer<PolicyEngine.Builder> settings, RuleCoverage coverage) {
    this.suite = suite;
    this.limits = limits;
    this.settings = settings;
    this.coverage = coverage;
  }

  /** Throws {@link InvalidInputException} if a file other than a policy cannot be read. */
  List<Assessment> run(TestSelector selector, Consumer<Diagnostic> warnings) {
    List<Expectation> expectations =
        suite.expectations().stream().filter(selector::selects).toList();
    if (expectations.isEmpty() && suite.checks().isEmpty()) {
      return List.of();
    }
    Consumer<Manifest> fieldCheck = fieldCheck(warnings);
    List<Manifest> resources =
        distinct(new CompactManifests().readAll(files(suite.resources()), limits, fieldCheck));
    List<Manifest> targets =
        new CompactManifests().readAll(files(suite.targets()), limits, fieldCheck);
    Scenario.Builder scenario = scenario(resources, targets);
    Compilation compilation = compile(scenario.build());
    if (changesStoredResources(compilation.policies())) {
      // Kyverno also finds targets among the resources under test; other rules do not see them.
      targets =
          Stream.concat(
                  resources.stream().filter(each -> ResourceId.of(each.tree()).isComplete()),
                  targets.stream())
              .toList();
      scenario = scenario(resources, targets);
      compilation = compile(scenario.build());
    }
    coverage.include(compilation.policies());
    return check(expectations, selector, compilation, scenario, resources, targets);
  }

  /** A rule does not see a misspelt field, so the test would pass for the wrong reason. */
  private Consumer<Manifest> fieldCheck(Consumer<Diagnostic> warnings) {
    Manifests all = Chunks.joined(List.of(files(suite.resources()), files(suite.stored())));
    List<Manifest> definitions = Chunks.ofKinds(all, limits, Set.of("CustomResourceDefinition"));
    Linter linter =
        PolicyEngine.builder().limits(limits).build().linter(Manifests.trees(definitions));
    AtomicInteger count = new AtomicInteger();
    return fixture -> {
      if (count.get() < MOST_WARNINGS) {
        linter.checkResource(fixture).forEach(warnings.andThen(warning -> count.incrementAndGet()));
      }
    };
  }

  private List<Assessment> check(
      List<Expectation> expectations,
      TestSelector selector,
      Compilation compilation,
      Scenario.Builder scenario,
      List<Manifest> resources,
      List<Manifest> targets) {
    List<ResourceId> targetIds =
        targets.stream().map(target -> ResourceId.of(target.tree())).distinct().toList();
    Supplier<SuiteResources> evaluation =
        () ->
            new SuiteResources(
                evaluate(scenario.build(), compilation.policies(), resources),
                targetIds,
                coverage::noteRun);
    Function<SuiteResources, ExpectationChecker> checkerOf =
        evaluated ->
            new ExpectationChecker(compilation, evaluated, limits, coverage::record, reported);
    SuiteResources asValuesSay = evaluation.get();
    ExpectationChecker usual = checkerOf.apply(asValuesSay);
    Map<Operation, ExpectationChecker> byOperation = new EnumMap<>(Operation.class);
    List<Assessment> assessments =
        checkByResource(
            expectations,
            expectation ->
                expectation.operation() == null
                    ? usual
                    : byOperation.computeIfAbsent(
                        expectation.operation(),
                        operation -> {
                          scenario.value("request.operation", operation.name());
                          return checkerOf.apply(evaluation.get());
                        }));
    for (AssertionCheck check : suite.checks()) {
      assessments.addAll(check.check(asValuesSay.all(), selector, coverage::record));
    }
    usual.unreportedErrors(suite.position()).ifPresent(assessments::add);
    return assessments.stream().map(this::notingNamesake).toList();
  }

  /**
   * Returns the assessments in the written order. They are made resource by resource, so that a
   * decision which did not fit in memory is made again only once.
   */
  private static List<Assessment> checkByResource(
      List<Expectation> expectations, Function<Expectation, ExpectationChecker> checkers) {
    List<List<Assessment>> inOrder =
        new ArrayList<>(Collections.nCopies(expectations.size(), List.of()));
    IntStream.range(0, expectations.size())
        .boxed()
        .sorted(Comparator.comparing(i -> expectations.get(i).resource().name()))
        .forEach(
            i -> inOrder.set(i, checkers.apply(expectations.get(i)).check(expectations.get(i))));
    return inOrder.stream().flatMap(List::stream).collect(Collectors.toCollection(ArrayList::new));
  }

  private Compilation compile(Scenario scenario) {
    PolicyEngine.Builder engine = PolicyEngine.builder().limits(limits).sources(scenario);
    suite.calls().addTo(engine, scenario.apiCalls());
    suite.globalContext().addTo(engine);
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

  private Scenario.Builder scenario(List<Manifest> resources, List<Manifest> targets) {
    Scenario.Builder scenario = Scenario.builder().limits(limits);
    Optional.ofNullable(suite.variables()).map(Manifests::of).ifPresent(scenario::values);
    Optional.ofNullable(suite.values())
        .map(inline -> new Fragment(inline).asManifests())
        .ifPresent(scenario::values);
    Optional.ofNullable(suite.userInfo()).map(Manifests::of).ifPresent(scenario::userInfo);
    Optional.ofNullable(suite.context()).map(Manifests::of).ifPresent(scenario::context);
    suite.clusterResources().stream()
        .map(SuiteFiles::clusterResources)
        .forEach(scenario::resources);
    return scenario
        .declarationsAmong(Manifests.trees(resources))
        .resources(files(suite.stored()))
        .resources(Manifests.trees(targets));
  }

  private List<EvaluatedResource> evaluate(
      Scenario scenario, PolicySet policies, List<Manifest> resources) {
    EvaluationOptions allPhases =
        EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());
    List<EvaluatedResource> evaluated = new ArrayList<>();
    for (Manifest resource : resources) {
      evaluated.add(
          new EvaluatedResource(
              ResourceId.of(resource.tree()),
              false,
              allPhases,
              options -> scenario.evaluate(policies, resource, options)));
    }
    for (Suite.Payload payload : suite.payloads()) {
      Request request = payload.request().apply(payload.file());
      evaluated.add(
          new EvaluatedResource(
              new ResourceId("", "", "", payload.name()),
              true,
              scenario.addValuesTo(allPhases),
              options -> List.of(policies.evaluate(request, options))));
    }

    return evaluated;
  }

  // When two resources have one name, Kyverno tests the first, and suites count on it.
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

  private Assessment notingNamesake(Assessment assessment) {
    Position namesake = untestedNamesakes.get(assessment.label().resource());
    return namesake == null
        ? assessment
        : assessment.withNote("the resource of the same name at " + namesake + " is not tested");
  }

  private static Manifests files(List<Path> paths) {
    return Manifests.of(paths.toArray(new Path[0]));
  }
}
