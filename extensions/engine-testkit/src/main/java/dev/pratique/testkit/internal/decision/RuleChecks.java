package dev.pratique.testkit.internal.decision;

import dev.pratique.Decision;
import dev.pratique.Explanation;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Spelling;
import dev.pratique.offline.internal.rule.RuleLookup;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.List;
import java.util.Optional;

/** Checks what the rules that a test names made of a request. */
public final class RuleChecks {
  private final DecisionUnderTest subject;
  private final Decision decision;

  public RuleChecks(DecisionUnderTest subject) {
    this.subject = subject;
    this.decision = subject.decision();
  }

  /** Returns the results of the named rules that have the status, which has to be their gravest. */
  public List<RuleResult> requireStatus(String name, Status status, String wish) {
    List<Rule> rules = rulesNamed(name);
    List<RuleResult> results = resultsOf(rules);
    subject.require(
        !results.isEmpty(),
        wish + " " + name + ", but the rule did not match",
        () -> subject.why(rules));
    RuleResult gravest = RuleLookup.gravest(results).orElseThrow();
    subject.require(
        gravest.status() == status,
        wish + " " + name + ", but the result is " + Descriptions.word(gravest.status()),
        () -> Descriptions.error(gravest) + subject.why(rules));
    return results.stream().filter(result -> result.status() == status).toList();
  }

  public void requireNoMatch(String name) {
    subject.require(
        offeredRules().isPresent(),
        "to be decided by a PolicyTester or withExplanation(), so that the name `"
            + name
            + "` can be checked",
        () -> "");
    List<Rule> rules = rulesNamed(name);
    subject.require(
        resultsOf(rules).isEmpty(),
        "not to match " + name + ", but it did",
        () -> subject.why(rules));
    boolean wasOffered =
        decision.explanation().stream()
            .flatMap(explanation -> explanation.steps().stream())
            .anyMatch(step -> rules.contains(step.rule()));
    subject.require(
        wasOffered, "not to match " + name + ", but that rule was never tried", subject::whyAll);
  }

  /** Returns the rules of one policy that a name stands for, and fails if there are none. */
  public List<Rule> rulesNamed(String name) {
    Optional<List<Rule>> offered = offeredRules();
    List<Rule> known =
        offered.orElseGet(() -> decision.results().stream().map(RuleResult::rule).toList());
    List<Rule> rules = RuleLookup.named(known, name);
    if (rules.isEmpty() && offered.isPresent()) {
      throw failure(
          "There is no rule or policy `" + name + "`" + RuleLookup.suggestion(known, name));
    }
    if (rules.isEmpty()) {
      String resource = Descriptions.subject(decision.request());
      throw failure("No rule or policy `" + name + "` matched " + resource + subject.whyAll());
    }
    if (rules.stream().map(Rule::policy).distinct().count() > 1) {
      List<String> names =
          rules.stream().map(rule -> Descriptions.name(rule.origin())).distinct().toList();
      throw failure("`" + name + "` is ambiguous; use one of " + Spelling.list(names));
    }
    return rules;
  }

  private AssertionError failure(String message) {
    return subject.failure().apply(message);
  }

  private List<RuleResult> resultsOf(List<Rule> rules) {
    return decision.results().stream().filter(result -> rules.contains(result.rule())).toList();
  }

  /** Returns every rule that was offered the request, or nothing if that is not known. */
  private Optional<List<Rule>> offeredRules() {
    if (decision instanceof TestedDecision tested) {
      return Optional.of(
          tested.policies().policies().stream()
              .flatMap(policy -> policy.rules().stream())
              .toList());
    }
    return decision
        .explanation()
        .map(
            explanation ->
                explanation.steps().stream().map(Explanation.Step::rule).distinct().toList());
  }
}
