package dev.pratique.internal.classic.rule;

import dev.pratique.internal.extension.Outcome;

/** What a classic rule does once its preconditions hold and no exception lifts it. Immutable. */
@FunctionalInterface
public interface ClassicBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(ClassicContext context);
}
