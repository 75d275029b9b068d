package dev.pratique.offline.internal.suite;

import static dev.pratique.offline.internal.text.Descriptions.word;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Policy;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Spelling;
import dev.pratique.offline.internal.rule.RuleLookup;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.report.Reports;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Holds the expectations of one suite against what the policies made of its resources. */
public final class ExpectationChecker {
  private final Compilation compilation;
  private final SuiteResources resources;
  private final Consumer<RuleResult> confirmed;
  private final ExpectedResources expectedResources;
  private final Set<Diagnostic> reported;
  private final Reports reports = Reports.policyReports();

  /**
   * @param confirmed gets each result that has met an expectation
   * @param reported the errors in policies that a failed test shows; this adds to them
   */
  public ExpectationChecker(
      Compilation compilation,
      SuiteResources resources,
      Limits limits,
      Consumer<RuleResult> confirmed,
      Set<Diagnostic> reported) {
    this.confirmed = confirmed;
    this.reported = reported;
    this.compilation = compilation;
    this.resources = resources;
    this.expectedResources = new ExpectedResources(resources, limits);
  }

  /** Returns one assessment for each resource that an expectation names; never none. */
  public List<Assessment> check(Expectation expectation) {
    Assessment.Label label = label(expectation, expectation.resource().toString());
    List<Policy> policies =
        compilation.policies().policies().stream()
            .filter(policy -> RuleLookup.isNamed(policy, expectation.policy()))
            .toList();
    if (policies.isEmpty() || policies.stream().anyMatch(this::isInvalid)) {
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
                        || RuleLookup.isNamed(rule, expectation.rule()))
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
    List<ResourceResults> observed = resources.observe(expectation.resource(), rules);
    if (observed.isEmpty()) {
      ResourceName name = expectation.resource();
      return List.of(
          label.unchecked(
              "The resources do not include " + name + resources.suggestionFor(name.name()), ""));
    }
    return observed.stream().map(seen -> check(expectation, rules, seen)).toList();
  }

  /**
   * Returns an assessment for the invalid policies and exceptions that no expectation has run into.
   */
  public Optional<Assessment> unreportedErrors(Position suite) {
    List<Diagnostic> errors =
        compilation.diagnostics().stream()
            .filter(problem -> problem.isError() && !reported.contains(problem))
            .toList();
    return errors.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Assessment.Label(suite, "", "", "", "")
                .unchecked("A policy or an exception is invalid", problems(errors)));
  }

  private static String problems(List<Diagnostic> errors) {
    return Descriptions.section(
        "Problems:", errors.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
  }

  private Assessment check(Expectation expectation, List<Rule> rules, ResourceResults seen) {
    Assessment.Label label = label(expectation, seen.id().toString());
    RuleResult result = RuleLookup.gravest(seen.results()).orElse(null);
    // For a DeletingPolicy, `fail` says that the resource stays.
    if (result == null
        && expectation.status() == Status.FAIL
        && rules.stream().allMatch(rule -> rule.type() == Rule.Type.CLEANUP)) {
      return label.met("resource did not match");
    }
    if (result == null && expectation.status() != Status.SKIP) {
      return label.unchecked(
          "Want " + label.expected() + ", but the rule did not match", seen.explain(rules));
    }
    Status actual = result == null ? Status.SKIP : reports.status(result);
    String message = result == null ? "the rule did not match" : result.message();
    Optional<ExpectedResources.Mismatch> mismatch;
    try {
      mismatch = expectedResources.compare(expectation, rules, seen);
    } catch (InvalidInputException e) {
      return label.unmet("The expected resource cannot be read", problems(e.diagnostics()));
    }
    // For a generate rule, suites write `fail` to say that the outcome is not the one in the file.
    if (expectation.status() == Status.FAIL
        && actual == Status.PASS
        && mismatch.isPresent()
        && result != null
        && result.rule().type() == Rule.Type.GENERATE) {
      return label.met(message);
    }
    if (expectation.status() == Status.FAIL
        && actual == Status.PASS
        && mismatch.isPresent()
        && rules.stream().noneMatch(rule -> rule.type() == Rule.Type.VALIDATE)) {
      return label
          .unchecked(
              "Want fail, got pass; as in Kyverno 1.19, `fail` does not say that the patched"
                  + " resource differs from the file",
              mismatch.get().details())
          .withMessage(message);
    }
    if (actual != expectation.status()) {
      return label
          .unmet(
              "Want " + label.expected() + ", got " + word(actual),
              Descriptions.error(result) + seen.explain(rules))
          .withMessage(message);
    }
    if (mismatch.isEmpty()) {
      seen.results().stream().filter(each -> reports.status(each) == actual).forEach(confirmed);
    }
    return mismatch
        .map(
            found ->
                label
                    .unmet(found.reason(), found.details() + seen.explain(rules))
                    .withMessage(message))
        .orElseGet(() -> label.met(message));
  }

  private boolean isInvalid(Policy policy) {
    return compilation.diagnostics().stream()
        .anyMatch(
            problem -> problem.isError() && problem.policy().equals(Optional.of(policy.name())));
  }

  private Assessment noPolicy(Assessment.Label label) {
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

  private static String help(String written, List<String> names) {
    return names.isEmpty() ? "" : "; " + Spelling.help(written, names);
  }

  private static Assessment.Label label(Expectation expectation, String resource) {
    return new Assessment.Label(
        expectation.position(),
        expectation.policy(),
        expectation.rule(),
        resource,
        word(expectation.status())
            + (expectation.operation() == null ? "" : " on " + expectation.operation()));
  }
}
