package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.Status;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ExcusableBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets an update through that fails an enforcing rule only in ways in which the stored object did.
 *
 * <p>As in Kyverno, the stored object has to fail the rule as if nobody in particular created it,
 * so a rule about updates or about some users excuses nothing. Kyverno asks no more than that, and
 * so lets one old violation excuse any new one. Here the {@link Offences} of both objects are
 * compared as well. Those of the stored object are taken from this very request with nothing
 * changed, since a condition may read the operation, the user or the old object; only if the rule
 * does not judge that request, they are those of the creation.
 */
record ExistingViolations(RuleFrame frame, ExcusableBody body) implements RuleBody {
  private static final Outcome EXCUSED =
      Outcome.skip("skipping the rule evaluation as pre-existing violations are allowed");

  private static final Map<String, String> FIELD_OF_SUBRESOURCE =
      Map.of(
          "scale", "replicas",
          "status", "status",
          "resize", "resources",
          "ephemeralcontainers", "ephemeralContainers");

  @Override
  public Outcome evaluate(RuleContext context) {
    boolean mayExcuse =
        context.subject().operation() == Operation.UPDATE && context.action() == Action.ENFORCE;
    return frame.run(
        context, new RequestScope(context.subject()), mayExcuse ? this::unlessExisting : body);
  }

  @Override
  public @Nullable Shortcut shortcut(Subject sample) {
    return frame.shortcut(body, sample);
  }

  private Outcome unlessExisting(ClassicContext context) {
    Outcome outcome = body.evaluate(context);
    try {
      return outcome.fails() && addsNoViolation(context) ? EXCUSED : outcome;
    } catch (EvaluationException | AbortException e) {
      // If the old object cannot be checked, the failure stands.
      return outcome;
    }
  }

  private boolean addsNoViolation(ClassicContext context) {
    ResourceRequest request = context.subject().request();
    Trace trace = context.environment().trace();
    Budget budget = context.environment().budget();
    JsonNode old = request.oldObject();
    trace.step(
        Explanation.Kind.CONDITION,
        "the update fails, so the old object is checked as if it were created");
    Offences asCreated = new Offences();
    if (old == null || !replay(request.replayOfOldObject(), context, asCreated).fails()) {
      return false;
    }
    trace.step(
        Explanation.Kind.CONDITION, "the old object fails too, so their violations are compared");
    Offences now = new Offences();
    body.findOffences(context, now);
    if (!request.subresource().isEmpty() && forbidsSubresource(context, now)) {
      return false;
    }
    Offences asUnchanged = new Offences();
    Outcome unchanged = replay(request.withObject(old), context, asUnchanged);
    boolean isChangeAtFault =
        unchanged instanceof Outcome.Single result && result.status() == Status.PASS;
    if (unchanged.fails()
        ? now.areAllOld(asUnchanged, budget)
        : !isChangeAtFault && now.areAllOld(asCreated, budget)) {
      return true;
    }
    trace.step(Explanation.Kind.CONDITION, "the update adds a violation, or makes one worse");
    return false;
  }

  /**
   * A rule that forbids scaling or debugging, as such or of some objects, has no old violation to
   * excuse. One that is only for the subresource has to find fault with what that can change.
   */
  private static boolean forbidsSubresource(RuleContext context, Offences offences) {
    if (!offences.concernsObject()) {
      return true;
    }
    ResourceRequest request = context.subject().request();
    String field = FIELD_OF_SUBRESOURCE.get(request.subresource());
    return (field == null || !offences.concernsField(field))
        && !context.rule().matches(Subject.of(request.withoutSubresource(), context.environment()));
  }

  private Outcome replay(ResourceRequest request, RuleContext context, Offences offences) {
    Subject subject = Subject.of(request, context.environment());
    ClassicBody collecting =
        run -> {
          Outcome outcome = body.evaluate(run);
          if (outcome.fails()) {
            body.findOffences(run, offences);
          }
          return outcome;
        };
    return context.rule().matches(subject)
        ? frame.run(context.about(subject), new RequestScope(subject), collecting)
        : Outcome.none();
  }
}
