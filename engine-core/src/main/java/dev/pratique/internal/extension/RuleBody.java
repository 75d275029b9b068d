package dev.pratique.internal.extension;

import dev.pratique.internal.classic.variable.Scope;
import org.jspecify.annotations.Nullable;

/** What a rule does once it applies. Immutable. */
@FunctionalInterface
public interface RuleBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(RuleContext context);

  /**
   * Returns false if the request holds nothing for this rule, which then has no result whatever its
   * guards say.
   */
  default boolean concerns(RuleContext context) {
    return true;
  }

  /** Returns the outcome if it does not depend on the rule's context or guards; else null. */
  default @Nullable Outcome settledEarly(RuleContext context) {
    return null;
  }

  /** Adds the variables that the body gives to the whole rule, its context and guards included. */
  default Scope bind(Scope scope, RuleContext context) {
    return scope;
  }

  /** Starts the slow work that {@link #evaluate} will wait for. It may not be called at all. */
  default void anticipate(RuleContext context) {}
}
