package dev.pratique.internal.classic.rule;

import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.RuleContext;

/** A list of context entries. Immutable. */
@FunctionalInterface
public interface ContextBinder {
  /** Binds nothing. */
  ContextBinder NONE = (scope, context) -> scope;

  /** Returns the scope with the entries added; each is loaded when it is first read. */
  Scope bind(Scope scope, RuleContext context);
}
