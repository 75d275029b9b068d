package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled JMESPath expression. Searching throws {@link EvaluationException} on failure.
 * Immutable.
 */
public interface Expression {
  /** Stands in an expression's text for a value that is given with each search. */
  char HOLE = (char) 0xFFFF;

  JsonNode search(Bindings bindings);

  /** Searches with the text for each {@link #HOLE}, which is never read as syntax. */
  JsonNode search(Bindings bindings, List<String> holes);

  JsonNode search(JsonNode input, Environment environment);

  JsonNode search(JsonNode input, Environment environment, List<String> holes);

  /** Returns null where {@link #search} would throw {@link UnknownKeyException}. */
  @Nullable JsonNode find(Bindings bindings, List<String> holes);

  /**
   * Does what {@link #find} does, for a list whose every element has to be checked. A projection is
   * null if its source fails, but here not if that failed at one of its elements.
   */
  @Nullable JsonNode findElements(Bindings bindings, List<String> holes);

  /** Returns the calls that fail whenever they are reached, such as of an unknown function. */
  List<InvalidExpressionException> flaws();
}
