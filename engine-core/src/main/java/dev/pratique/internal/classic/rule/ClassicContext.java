package dev.pratique.internal.classic.rule;

import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.RuleContext;

/** One run of a classic rule, with its variables. Not thread-safe. */
public final class ClassicContext extends RuleContext {
  private final Scope scope;

  public ClassicContext(RuleContext run, Scope scope) {
    super(run, run.subject(), run.exemptions());
    this.scope = scope;
  }

  /**
   * Returns {@code request}, {@code images}, the service account, outside values and the rule's
   * context entries.
   */
  public Scope scope() {
    return scope;
  }
}
