package dev.pratique.internal.extension;

/** What a rule does once it matches. Immutable. */
@FunctionalInterface
public interface RuleBody {
  /** Whatever this throws becomes an {@code error} result with the exception's message. */
  Outcome evaluate(RuleContext context);
}
