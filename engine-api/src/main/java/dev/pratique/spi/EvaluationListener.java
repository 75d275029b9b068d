package dev.pratique.spi;

import dev.pratique.Decision;
import dev.pratique.Explanation;
import dev.pratique.RuleResult;
import java.time.Duration;

/**
 * Observes evaluations, for metrics, coverage or tracing. It is called on the evaluating thread.
 * What it throws is logged and changes no decision.
 */
public interface EvaluationListener {
  /**
   * Returns whether {@link #onStep} is to be called. Steps are only built if someone wants them.
   */
  default boolean wantsSteps() {
    return false;
  }

  /** Receives a step of the explanation, once its rule has finished. */
  default void onStep(Explanation.Step step) {}

  /** Receives a result, and how long its rule took. */
  default void onResult(RuleResult result, Duration took) {}

  /** Receives the decision, and how long the whole evaluation took. */
  default void onDecision(Decision decision, Duration took) {}
}
