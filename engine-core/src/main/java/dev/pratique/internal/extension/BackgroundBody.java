package dev.pratique.internal.extension;

import dev.pratique.Operation;

/** The body of a rule that changes other resources. A DELETE sets it off only if it lists that. */
public interface BackgroundBody extends RuleBody {
  @Override
  default boolean concerns(RuleContext context) {
    return context.subject().operation() != Operation.DELETE
        || context.rule().triggers().stream()
            .anyMatch(trigger -> trigger.operations().contains(Operation.DELETE));
  }
}
