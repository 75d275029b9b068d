package dev.pratique.cel.internal.language;

import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.value.budget.Budget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The state of one evaluation of one policy: its host, its budget, and the {@code variables} that
 * have been computed. Use it only with programs whose environments extend one another. Not
 * thread-safe.
 */
public final class Activation {
  private static final Object[] NONE = {};

  private final @Nullable EvaluationInputs host;
  final Budget budget;

  /** The variables of comprehensions and bindings; each has a slot of its own. */
  Object[] locals = NONE;

  /** For each of {@code variables}: null, its value, or its error. */
  @Nullable Object[] variables = NONE;

  private @Nullable TextOrigins origins;

  private boolean isReplay;

  public Activation(EvaluationInputs host, Budget budget) {
    this.host = host;
    this.budget = budget;
  }

  /** For constant folding, which has no host. */
  Activation(Budget budget) {
    this.host = null;
    this.budget = budget;
  }

  /**
   * Returns a copy in which to evaluate parts of a program again. It keeps the variables that have
   * been computed, and no function in it reaches the host.
   */
  Activation forReplay(Budget own) {
    Activation replay = new Activation(host(), own);
    replay.isReplay = true;
    replay.locals = new Object[locals.length];
    replay.variables = variables.clone();
    return replay;
  }

  boolean isReplay() {
    return isReplay;
  }

  public Budget budget() {
    return budget;
  }

  EvaluationInputs host() {
    if (host == null) {
      throw new CelException("not a constant");
    }
    return host;
  }

  TextOrigins origins() {
    if (origins == null) {
      origins = new TextOrigins(budget);
    }
    return origins;
  }

  void reserve(int localCount, int variableCount) {
    if (locals.length < localCount) {
      locals = new Object[localCount];
    }
    if (variables.length < variableCount) {
      variables =
          variables.length == 0
              ? new Object[variableCount]
              : Arrays.copyOf(variables, variableCount);
    }
  }
}
