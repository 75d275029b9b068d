package dev.pratique.internal.classic.rule;

import dev.pratique.internal.classic.offence.Offences;

/** A validation that {@code allowExistingViolations} covers. Immutable. */
public interface ExcusableBody extends ClassicBody {
  /** Adds everything that makes the rule fail, where {@link #evaluate} may stop at the first. */
  void findOffences(ClassicContext context, Offences offences);
}
