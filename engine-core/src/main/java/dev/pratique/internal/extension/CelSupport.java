package dev.pratique.internal.extension;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.extension.translation.NativeDraft;
import org.jspecify.annotations.Nullable;

/** Compiles CEL inside a ClusterPolicy. Each method reports through its field. Thread-safe. */
public interface CelSupport {
  /** Compiles a rule with {@code validate.cel}, and its {@code celPreconditions}. */
  RuleBody compileValidation(Field rule);

  /** Compiles the {@code matchConditions} of a ClusterPolicy's {@code webhookConfiguration}. */
  MatchConditions compileMatchConditions(Field conditions);

  /**
   * Writes the expressions and parameters of a rule with {@code validate.cel}, and the {@code
   * matchConditions} of its policy, into a ValidatingAdmissionPolicy.
   */
  void translate(Field rule, Field matchConditions, NativeDraft draft);

  /**
   * Warns of what is wrong in a rule with {@code validate.cel}, given the type of its resources.
   */
  void lintValidation(Field rule, FieldType object);

  /** Conditions that hold for all the rules of a policy. Immutable. */
  @FunctionalInterface
  interface MatchConditions {
    /** Returns null if they hold, and otherwise the rule's outcome. */
    @Nullable Outcome check(RuleContext context);
  }
}
