package dev.pratique.testkit.internal.suite;

import static dev.pratique.testkit.internal.decision.Wording.word;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Policy;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Spelling;
import dev.pratique.report.Reports;
import dev.pratique.testkit.internal.decision.Rules;
import dev.pratique.testkit.internal.decision.Wording;
import dev.pratique.testkit.internal.resource.ResourceId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the expectations of one suite against its trials. */
public final class Judge {
  private final Compilation compilation;
  private final List<Trial> trials;
  private final List<ResourceId> targets;
  private final Consumer<RuleResult> confirmed;
  private final ExpectedResources expectedResources;
  private final Set<Diagnostic> reported = new HashSet<>();
  private final Reports reports = Reports.policyReports();

  /** The consumer gets each result that has met an expectation. */
  public Judge(
      Compilation compilation,
      List<Trial> trials,
      List<ResourceId> targets,
      Consumer<RuleResult> confirmed) {
    this.confirmed = confirmed;
    this.compilation = compilation;
    this.trials = trials;
    this.targets = targets;
    this.expectedResources = new ExpectedResources(trials);
  }

  /** Returns one finding for each resource that an expectation names; never none. */
  public List<Finding> judge(Expectation expectation) {
    Finding.Label label = label(expectation, expectation.resource().toString());
    List<Policy> policies =
        compilation.policies().policies().stream()
            .filter(policy -> Rules.isNamed(policy, expectation.policy()))
            .toList();
    if (policies.isEmpty()) {
      return List.of(noPolicy(label));
    }
    List<Rule> all = policies.stream().flatMap(policy -> policy.rules().stream()).toList();
    // The one rule of a CEL kind has no name, and suites put anything there.
    List<Rule> rules =
        all.stream()
            .filter(
                rule ->
                    expectation.rule().isEmpty()
                        || rule.origin().name().isEmpty()
                        || Rules.isNamed(rule, expectation.rule()))
            .toList();
    if (rules.isEmpty()) {
      List<String> names = all.stream().map(rule -> rule.origin().name()).distinct().toList();
      return List.of(
          label.unchecked(
              "The policy has no rule `"
                  + expectation.rule()
                  + "`"
                  + help(expectation.rule(), names),
              ""));
    }
    List<Observation> observations = observe(expectation.resource(), rules);
    if (observations.isEmpty()) {
      return List.of(noResource(label, expectation.resource()));
    }
    return observations.stream()
        .map(observation -> judge(expectation, rules, observation))
        .toList();
  }

  /** Returns a finding for the invalid policies and exceptions that no expectation has run into. */
  public Optional<Finding> unreportedErrors(Position suite) {
    List<Diagnostic> errors =
        compilation.diagnostics().stream()
            .filter(problem -> problem.isError() && !reported.contains(problem))
            .toList();
    return errors.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Finding.Label(suite, "", "", "", "")
                .unchecked("A policy or an exception is invalid", problems(errors)));
  }

  private static String problems(List<Diagnostic> errors) {
    return Wording.section(
        "Problems:", errors.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
  }

  private List<Observation> observe(ResourceName name, List<Rule> rules) {
    List<Observation> observations = new ArrayList<>();
    for (ResourceId target : targets) {
      if (name.matches(target)
          && rules.stream().anyMatch(rule -> rule.type() == Rule.Type.MUTATE_EXISTING)) {
        observations.addAll(Observation.ofTarget(target, trials, rules));
      }
    }
    for (Trial trial : trials) {
      if (name.matches(trial.id())) {
        observations.add(Observation.ofTrigger(trial, rules));
      }
    }
    // A name that fits several resources, or no name, means those that the rule is about.
    List<Observation> matched =
        observations.stream().filter(observation -> !observation.results().isEmpty()).toList();
    Set<ResourceId> seen = new HashSet<>();
    return matched.isEmpty()
        ? observations.stream().filter(observation -> seen.add(observation.id())).toList()
        : matched;
  }

  private Finding judge(Expectation expectation, List<Rule> rules, Observation observation) {
    Finding.Label label = label(expectation, observation.id().toString());
    RuleResult result = Rules.gravest(observation.results()).orElse(null);
    // For a DeletingPolicy, `fail` says that the resource stays.
    if (result == null
        && expectation.status() == Status.FAIL
        && rules.stream().allMatch(rule -> rule.type() == Rule.Type.CLEANUP)) {
      return label.met("resource did not match");
    }
    if (result == null && expectation.status() != Status.SKIP) {
      return label.unchecked(
          "Want " + label.expected() + ", but the rule did not match", observation.explain(rules));
    }
    Status actual = result == null ? Status.SKIP : reports.status(result);
    String message = result == null ? "the rule did not match" : result.message();
    Optional<ExpectedResources.Mismatch> mismatch;
    try {
      mismatch = expectedResources.compare(expectation, rules, observation);
    } catch (InvalidInputException e) {
      return label.unmet("The expected resource cannot be read", problems(e.diagnostics()));
    }
    // With a mutation, suites write `fail` to say that the outcome is not the one in the file.
    if (expectation.status() == Status.FAIL
        && actual == Status.PASS
        && mismatch.isPresent()
        && result != null
        && writes(result.rule())) {
      return label.met(message);
    }
    if (actual != expectation.status()) {
      return label
          .unmet(
              "Want " + label.expected() + ", got " + word(actual),
              Wording.error(result) + observation.explain(rules))
          .withMessage(message);
    }
    if (mismatch.isEmpty()) {
      observation.results().stream()
          .filter(each -> reports.status(each) == actual)
          .forEach(confirmed);
    }
    return mismatch
        .map(
            found ->
                label
                    .unmet(found.reason(), found.details() + observation.explain(rules))
                    .withMessage(message))
        .orElseGet(() -> label.met(message));
  }

  private static boolean writes(Rule rule) {
    return rule.type() == Rule.Type.MUTATE
        || rule.type() == Rule.Type.MUTATE_EXISTING
        || rule.type() == Rule.Type.GENERATE;
  }

  private Finding noPolicy(Finding.Label label) {
    String name = label.policy().substring(label.policy().indexOf('/') + 1);
    List<Diagnostic> errors =
        compilation.diagnostics().stream()
            .filter(problem -> problem.isError() && problem.policy().orElse(name).equals(name))
            .toList();
    if (!errors.isEmpty()) {
      reported.addAll(errors);
      return label.unchecked("The policy is invalid", problems(errors));
    }
    List<String> names =
        compilation.policies().policies().stream().map(Policy::qualifiedName).toList();
    return label.unchecked(
        "There is no policy `" + label.policy() + "`" + help(label.policy(), names), "");
  }

  private Finding noResource(Finding.Label label, ResourceName name) {
    List<ResourceId> all = Stream.concat(trials.stream().map(Trial::id), targets.stream()).toList();
    Optional<ResourceId> namesake =
        all.stream().filter(resource -> resource.name().equals(name.name())).findFirst();
    String help =
        namesake
            .map(resource -> "; there is " + resource.orInDefault())
            .orElseGet(
                () ->
                    Spelling.nearest(name.name(), all.stream().map(ResourceId::name).toList())
                        .map(near -> "; try `" + near + "`")
                        .orElse(""));
    return label.unchecked("The resources do not include " + name + help, "");
  }

  private static String help(String written, List<String> names) {
    return names.isEmpty() ? "" : "; " + Spelling.help(written, names);
  }

  private static Finding.Label label(Expectation expectation, String resource) {
    return new Finding.Label(
        expectation.position(),
        expectation.policy(),
        expectation.rule(),
        resource,
        word(expectation.status()));
  }
}
