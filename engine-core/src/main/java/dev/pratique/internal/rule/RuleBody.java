package dev.pratique.internal.rule;

/** What a rule does once it applies. Immutable. */
@FunctionalInterface
public interface RuleBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(RuleContext context);

  /**
   * Returns false if the request holds nothing for this rule, which then has no result whatever its
   * guards say.
   */
  default boolean concerns(RuleContext context) {
    return true;
  }
}
