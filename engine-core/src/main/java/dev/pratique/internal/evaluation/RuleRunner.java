package dev.pratique.internal.evaluation;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Action;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.match.Matcher.Remainder;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.extension.request.Subject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs single rules for the passes of one evaluation, and keeps their results. A pass calls {@link
 * #run}, acts on what comes back, and then calls {@link #record}. Not thread-safe.
 */
final class RuleRunner {
  // Reading the clock costs as much as a small rule.
  private static final int RULES_PER_CLOCK_READ = 64;

  private record Match(Remainder remainder, Subject subject, boolean holds) {}

  private final ResourceRequest request;
  private final Environment environment;
  private final EvaluationOptions options;
  private final Observers observers;

  private final boolean validates;
  private final boolean audits;
  private final List<StagedResult> results;
  private int rulesUntilClockRead;
  private @Nullable Match lastMatch;
  private @Nullable Sieve lastSieve;
  private long unmetInLastSieve;

  RuleRunner(ResourceRequest request, Environment environment, Observers observers, int ruleCount) {
    this.results = new ArrayList<>(ruleCount);
    this.request = request;
    this.environment = environment;
    this.options = environment.options();
    this.observers = observers;

    this.validates = options.phases().contains(Phase.VALIDATE);
    this.audits = options.phases().contains(Phase.AUDIT);
  }

  List<StagedResult> results() {
    return results;
  }

  /** Returns whether the caller wants this rule run on this sort of request. */
  boolean takesPart(IndexedRule entry) {
    return entry.policy().mode() == request.mode()
        && options.includes(entry.policy())
        && options.includesRule(entry.rule());
  }

  /** Matches a rule and runs a body for it. Each result that comes back states its action. */
  RuleTurn run(IndexedRule entry, Subject subject, RuleBody body) {
    environment.enter(entry.policy(), request);
    observers.ruleStarts(subject);
    Action action = Action.ENFORCE;
    Outcome outcome = Outcome.none();
    try {
      if (matches(entry, subject)) {
        action = entry.rule().action().select(subject);
        if (isWanted(entry, action)) {
          checkLimits();
          IndexedRule.Sifted sifted = entry.sifted();
          outcome =
              sifted != null && isMet(sifted, subject)
                  ? sifted.pass()
                  : body.evaluate(entry.context(subject, action));
        }
      }
    } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
      action = actionAfterError(entry.rule(), subject);
      outcome = isWanted(entry, action) ? Outcome.thrown(e) : outcome;
    }
    return new RuleTurn(entry, subject, action, outcome);
  }

  @SuppressWarnings("ReferenceEquality") // A plan shares its remainders.
  private boolean matches(IndexedRule entry, Subject subject) {
    Remainder remainder = entry.remainder();
    if (remainder == null) {
      return entry.rule().matches(subject);
    }
    if (remainder == Remainder.NOTHING) {
      return true;
    }
    if (lastMatch == null || lastMatch.remainder != remainder || lastMatch.subject != subject) {
      lastMatch = new Match(remainder, subject, entry.rule().matches(subject));
    }
    return lastMatch.holds;
  }

  /** Only validations are sifted, and they all see one resource. */
  private boolean isMet(IndexedRule.Sifted sifted, Subject subject) {
    if (sifted.sieve() != lastSieve) {
      lastSieve = sifted.sieve();
      // However the walk ends, no demand counts as met unless it has run to its end.
      unmetInLastSieve = -1;
      try {
        unmetInLastSieve = lastSieve.unmet(subject.resource(), environment.budget());
      } catch (RuntimeException | StackOverflowError e) {
        // Each rule finds out for itself whether the fault or the limit concerns it.
      }
      environment.budget().reset();
    }
    return (unmetInLastSieve & sifted.bit()) == 0;
  }

  /** Keeps the results of a turn, and tells the observers. */
  void record(RuleTurn turn) {
    int first = results.size();
    if (turn.outcome() instanceof Outcome.Single single) {
      keep(turn, single);
    } else if (turn.outcome() instanceof Outcome.Several several) {
      several.results().forEach(single -> keep(turn, single));
    }
    if (observers.isActive()) {
      observers.ruleEnded(turn, results.subList(first, results.size()));
    }
  }

  private void keep(RuleTurn turn, Outcome.Single single) {
    Action action = requireNonNullElse(single.action(), turn.action());
    if (single.isListed()) {
      IndexedRule entry = turn.entry();
      results.add(
          new StagedResult(
              entry.rule(),
              entry.stage(),
              single,
              action,
              environment.gaveSecretTo(entry.policy()),
              environment.failed(entry.policy())));
    }
    if (single.patched() != null || !single.changes().isEmpty()) {
      environment.budget().keepOutput();
    }
    environment.budget().keep(single.message().length());
  }

  private static Action actionAfterError(CompiledRule rule, Subject subject) {
    try {
      return rule.action().select(subject);
    } catch (RuntimeException e) {
      // If the action cannot be told, the error has to count.
      return Action.ENFORCE;
    }
  }

  private boolean isWanted(IndexedRule entry, Action action) {
    return entry.stage() != Stage.VALIDATE || (action == Action.AUDIT ? audits : validates);
  }

  private void checkLimits() {
    // Once the deadline has passed the counter stays at zero, and every later rule fails here.
    if (rulesUntilClockRead == 0) {
      environment.budget().checkDeadline();
      rulesUntilClockRead = RULES_PER_CLOCK_READ;
    }
    rulesUntilClockRead--;
    environment.budget().checkOutput();
  }
}
