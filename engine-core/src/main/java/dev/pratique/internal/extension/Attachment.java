package dev.pratique.internal.extension;

import java.util.Optional;
import java.util.Set;

/**
 * A document that belongs to rules in other documents: an exception, a binding, a global context
 * entry. Immutable.
 */
public non-sealed interface Attachment extends Unit {
  /** Asked once per rule, whenever a policy set is put together. */
  boolean attachesTo(CompiledRule rule);

  /**
   * Returns the plain or qualified names of the only policies that it may attach to, if it names
   * any. A set with many attachments then asks each about few rules.
   */
  default Optional<Set<String>> policyNames() {
    return Optional.empty();
  }
}
