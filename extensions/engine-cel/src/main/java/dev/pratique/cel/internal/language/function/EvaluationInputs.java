package dev.pratique.cel.internal.language.function;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.spi.Lookup;
import java.time.Instant;
import java.util.random.RandomGenerator;

/**
 * What one evaluation knows beyond its expression. The policy kinds add what their libraries need.
 */
public interface EvaluationInputs {
  /** Returns the time of the evaluation. */
  Instant now();

  RandomGenerator random();

  /** Answers the {@code spec} of a SubjectAccessReview with its {@code status}. */
  default Lookup<JsonNode> authorize(JsonNode spec) {
    return Lookup.failed("no authorizer is configured");
  }

  /**
   * Returns the error that reading one of {@code variables} gives; each kind words it its own way.
   */
  default CelException variableFailed(String name, CelException cause) {
    return cause;
  }

  /** Hears what one of {@code variables} became. */
  default void variableComputed(String name, Object value) {}
}
