package dev.pratique.internal.classic;

import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;

/** A classic rule that validates, mutates or generates. Immutable. */
record FramedRule(RuleFrame frame, ClassicBody body) implements RuleBody {
  @Override
  public Outcome evaluate(RuleContext context) {
    return frame.run(context, new RequestScope(context.subject()), body);
  }
}
