package dev.pratique.internal.classic.image;

import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import org.jspecify.annotations.Nullable;

/**
 * The {@code verifyImages} of a rule. It runs in the mutating and the validating call. Immutable.
 */
public interface ImageRule {
  /**
   * Returns the outcome if it depends on none of the rule's context entries and preconditions,
   * which are then not evaluated; otherwise null.
   */
  @Nullable Outcome settledEarly(ImageRuleContext context);

  /** Adds the variables that the rule's context entries and preconditions see too. */
  Scope bind(Scope scope, RuleContext context);

  /** Starts the slow work that {@link #evaluate} will wait for. It may not be called at all. */
  void anticipate(ImageRuleContext context);

  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(ImageRuleContext context);
}
