package dev.pratique.internal.classic;

import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.request.Subject;
import org.jspecify.annotations.Nullable;

/** A classic rule that validates, mutates or generates. Immutable. */
record FramedRule(RuleFrame frame, ClassicBody body) implements RuleBody {
  @Override
  public Outcome evaluate(RuleContext context) {
    return frame.run(context, new RequestScope(context.subject()), body);
  }

  @Override
  public @Nullable Shortcut shortcut(Subject sample) {
    return frame.shortcut(body, sample);
  }
}
