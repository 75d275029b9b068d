package dev.pratique.internal.classic.rule;

import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.Shortcut;
import org.jspecify.annotations.Nullable;

/** What a classic rule does once its preconditions hold and no exception lifts it. Immutable. */
@FunctionalInterface
public interface ClassicBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(ClassicContext context);

  /** Returns a shortcut that holds for any request but a DELETE, or null. */
  default @Nullable Shortcut shortcut() {
    return null;
  }
}
