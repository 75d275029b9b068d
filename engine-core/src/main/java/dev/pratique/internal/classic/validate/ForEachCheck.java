package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code foreach}: fails with the first element that fails, and has no result if no element was
 * checked.
 *
 * <p>Kyverno forgets the error of an element unless that is the last of its list. Here such an
 * error is held back, and is the result unless a later element gives the failure or error that
 * Kyverno reports.
 */
final class ForEachCheck implements Check {
  record Entry(Loop loop, Check body) {}

  private static final Outcome.Single PASSED = Outcome.pass("rule passed");

  private final List<Entry> entries;

  ForEachCheck(List<Entry> entries) {
    this.entries = entries;
  }

  @Override
  public Outcome run(RuleContext context, Scope scope, @Nullable JsonNode outer) {
    boolean listsAll = scope.environment().options().listsAllViolations();
    Outcome result = Outcome.none();
    Outcome.Single error = null;
    Outcome.Single failure = null;
    List<Violation> violations = List.of();
    for (int e = 0; e < entries.size(); e++) {
      Entry entry = entries.get(e);
      JsonNode elements = elements(entry.loop, scope);
      for (int i = 0; i < elements.size(); i++) {
        JsonNode element = elements.get(i);
        if (element.isNull()) {
          continue;
        }
        JsonNode target;
        try {
          target = entry.loop.narrowsTo(element) ? element : outer;
        } catch (EvaluationException noMap) {
          return failure == null
              ? Outcome.error("failed to process foreach: " + noMap.getMessage())
              : failure.withViolations(violations);
        }
        Outcome checked =
            checkIn(entry.loop.enter(scope, element, i, context), entry, target, context);
        if (!(checked instanceof Outcome.Single single)) {
          continue;
        }
        Outcome.Single outcome = worded(single);
        if (outcome.status() == Status.FAIL) {
          if (!listsAll) {
            return outcome;
          }
          if (failure == null) {
            failure = outcome;
            violations = new ArrayList<>();
          }
          violations.addAll(outcome.violations());
        } else if (outcome.status() == Status.ERROR && failure == null) {
          if (i == elements.size() - 1) {
            return outcome;
          }
          error = error == null ? outcome : error;
        } else if (outcome.status() == Status.PASS) {
          result = PASSED;
        }
      }
    }
    return failure == null ? requireNonNullElse(error, result) : failure.withViolations(violations);
  }

  /**
   * As in Kyverno, a list that cannot be evaluated has no elements, since policies rely on that for
   * missing fields. But an outage of a data source must not switch a rule off.
   */
  private static JsonNode elements(Loop loop, Scope scope) {
    int failedBefore = scope.environment().failedLookups();
    try {
      return loop.elements(scope);
    } catch (EvaluationException e) {
      if (scope.environment().failedLookups() > failedBefore) {
        throw new EvaluationException(
            "failed to evaluate list " + loop.source() + ": " + e.getMessage());
      }
      Trace trace = scope.environment().trace();
      trace.step(
          Explanation.Kind.VARIABLE,
          "the list " + loop.source() + " is passed over: %v",
          TextNode.valueOf(e.getMessage()));
      return MissingNode.getInstance();
    }
  }

  private static Outcome.Single worded(Outcome.Single outcome) {
    return outcome.status() == Status.FAIL || outcome.status() == Status.ERROR
        ? Outcome.of(outcome.status(), "validation failure: " + outcome.message())
            .withViolations(outcome.violations())
        : outcome;
  }

  private static Outcome checkIn(
      Scope scope, Entry entry, @Nullable JsonNode target, RuleContext context) {
    try {
      if (!entry.loop.admits(scope)) {
        return Outcome.none();
      }
    } catch (EvaluationException e) {
      return Outcome.error(Preconditions.ERROR + e.getMessage());
    }
    return entry.body.run(context, scope, target);
  }
}
