package dev.pratique.internal.extension;

import dev.pratique.internal.extension.request.Subject;
import org.jspecify.annotations.Nullable;

/** What a rule does once it matches. Immutable. */
@FunctionalInterface
public interface RuleBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(RuleContext context);

  /**
   * Returns a shortcut for a validation with no exception, or null. It has to hold for every
   * request whose operation, group, version and kind are the sample's.
   */
  default @Nullable Shortcut shortcut(Subject sample) {
    return null;
  }
}
