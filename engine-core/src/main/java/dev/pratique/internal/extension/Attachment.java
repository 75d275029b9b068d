package dev.pratique.internal.extension;

/**
 * A document that belongs to rules in other documents: an exception, a binding, a global context
 * entry.
 */
public non-sealed interface Attachment extends Unit {
  /** Asked once per rule, whenever a policy set is put together. */
  boolean attachesTo(CompiledRule rule);
}
