package dev.pratique.internal.classic.image;

import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.RuleContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of an {@link ImageRule}. Not thread-safe. */
public final class ImageRuleContext extends RuleContext {
  private final Scope scope;
  private final boolean isMutating;
  private final Supplier<@Nullable Scope> scopeOfOldObject;

  public ImageRuleContext(
      RuleContext run,
      Scope scope,
      boolean isMutating,
      Supplier<@Nullable Scope> scopeOfOldObject) {
    super(run, run.subject(), run.exemptions());
    this.scope = scope;
    this.isMutating = isMutating;
    this.scopeOfOldObject = scopeOfOldObject;
  }

  /** Returns the rule's variables. */
  public Scope scope() {
    return scope;
  }

  /** Returns true in the stage that verifies and pins, and false in the one that checks. */
  public boolean isMutating() {
    return isMutating;
  }

  /**
   * Returns the rule's variables with the old object as the object, if this is an UPDATE and the
   * rule gets past its match, preconditions and exceptions that way; otherwise null.
   */
  public @Nullable Scope scopeOfOldObject() {
    return scopeOfOldObject.get();
  }
}
