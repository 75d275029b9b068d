package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.image.ImageRule;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.ImageBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** A classic rule with {@code verifyImages}. Immutable. */
record FramedImageRule(RuleFrame frame, ImageRule images) implements ImageBody {
  @Override
  public Outcome verify(RuleContext context) {
    return run(context, true);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return run(context, false);
  }

  @Override
  public void anticipate(RuleContext context) {
    Scope start = start(context);
    if (images.settledEarly(imageContext(context, start, true)) == null) {
      Scope scope = frame.scopeIfReached(context, start);
      if (scope != null) {
        images.anticipate(imageContext(context, scope, true));
      }
    }
  }

  private Outcome run(RuleContext context, boolean isMutating) {
    Scope start = start(context);
    Outcome early = images.settledEarly(imageContext(context, start, isMutating));
    return early != null
        ? early
        : frame.run(
            context, start, run -> images.evaluate(imageContext(run, run.scope(), isMutating)));
  }

  private Scope start(RuleContext context) {
    return images.bind(new RequestScope(context.subject()), context);
  }

  private ImageRuleContext imageContext(RuleContext context, Scope scope, boolean isMutating) {
    return new ImageRuleContext(context, scope, isMutating, () -> scopeOfOldObject(context));
  }

  private @Nullable Scope scopeOfOldObject(RuleContext context) {
    JsonNode old = context.subject().request().oldObject();
    if (old == null || context.subject().operation() != Operation.UPDATE) {
      return null;
    }
    RuleContext before = context.about(context.subject().withResource(old));
    try {
      return context.rule().matches(before.subject())
          ? frame.scopeIfReached(before, start(before))
          : null;
    } catch (EvaluationException e) {
      return null;
    }
  }
}
