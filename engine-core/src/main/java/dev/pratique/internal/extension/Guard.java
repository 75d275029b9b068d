package dev.pratique.internal.extension;

import org.jspecify.annotations.Nullable;

/** A condition between a rule's match and its body. Immutable. */
@FunctionalInterface
public interface Guard {
  /**
   * Returns null to go on, or else the rule's outcome: a skip, or {@link Outcome#none} for no
   * match.
   */
  @Nullable Outcome check(RuleContext context);
}
