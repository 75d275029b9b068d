package dev.pratique.internal.extension;

import dev.pratique.Diagnostic;
import dev.pratique.Operation;

/**
 * Stands in for a rule that did not compile, so that what it matches is not admitted unchecked. It
 * holds up no deletion that the rule does not name, and no request that lets go of an object.
 */
record BrokenBody(Diagnostic error) implements ImageBody {
  @Override
  public Outcome evaluate(RuleContext context) {
    boolean isWayOut =
        context.subject().operation() == Operation.DELETE
            ? !context.rule().listsDeletion()
            : context.subject().releasesObject();
    return isWayOut
        ? Outcome.none()
        : Outcome.error("the rule cannot be compiled: " + error.position() + " " + error.message());
  }

  @Override
  public Outcome verify(RuleContext context) {
    return Outcome.none();
  }
}
