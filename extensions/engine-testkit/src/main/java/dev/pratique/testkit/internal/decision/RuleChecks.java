package dev.pratique.testkit.internal.decision;

import dev.pratique.Decision;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Spelling;
import java.util.List;
import java.util.Optional;

/** Checks what the rules that a test names made of a request. */
public final class RuleChecks {
  private final Examination examination;
  private final Decision decision;

  public RuleChecks(Examination examination) {
    this.examination = examination;
    this.decision = examination.decision();
  }

  /** Returns the results of the named rules that have the status, which has to be their gravest. */
  public List<RuleResult> requireStatus(String name, Status status, String wish) {
    List<Rule> rules = rulesNamed(name);
    List<RuleResult> results = resultsOf(rules);
    examination.require(
        !results.isEmpty(),
        wish + " " + name + ", but the rule did not match",
        () -> examination.why(rules));
    RuleResult gravest = Rules.gravest(results).orElseThrow();
    examination.require(
        gravest.status() == status,
        wish + " " + name + ", but the result is " + Wording.word(gravest.status()),
        () -> Wording.error(gravest) + examination.why(rules));
    return results.stream().filter(result -> result.status() == status).toList();
  }

  public void requireNoMatch(String name) {
    examination.require(
        Rules.offeredTo(decision).isPresent(),
        "to be decided by a PolicyTester or withExplanation(), so that the name `"
            + name
            + "` can be checked",
        () -> "");
    List<Rule> rules = rulesNamed(name);
    examination.require(
        resultsOf(rules).isEmpty(),
        "not to match " + name + ", but it did",
        () -> examination.why(rules));
    boolean wasOffered =
        decision.explanation().stream()
            .flatMap(explanation -> explanation.steps().stream())
            .anyMatch(step -> rules.contains(step.rule()));
    examination.require(
        wasOffered,
        "not to match " + name + ", but that rule was never tried",
        examination::whyAll);
  }

  /** Returns the rules of one policy that a name stands for, and fails if there are none. */
  public List<Rule> rulesNamed(String name) {
    Optional<List<Rule>> offered = Rules.offeredTo(decision);
    List<Rule> known =
        offered.orElseGet(() -> decision.results().stream().map(RuleResult::rule).toList());
    List<Rule> rules = Rules.named(known, name);
    if (rules.isEmpty() && offered.isPresent()) {
      throw failure("There is no rule or policy `" + name + "`" + Rules.suggestion(known, name));
    }
    if (rules.isEmpty()) {
      String subject = Wording.subject(decision.request());
      throw failure("No rule or policy `" + name + "` matched " + subject + examination.whyAll());
    }
    if (rules.stream().map(Rule::policy).distinct().count() > 1) {
      List<String> names =
          rules.stream().map(rule -> Wording.name(rule.origin())).distinct().toList();
      throw failure("`" + name + "` is ambiguous; use one of " + Spelling.list(names));
    }
    return rules;
  }

  private AssertionError failure(String message) {
    return examination.failure().apply(message);
  }

  private List<RuleResult> resultsOf(List<Rule> rules) {
    return decision.results().stream().filter(result -> rules.contains(result.rule())).toList();
  }
}
