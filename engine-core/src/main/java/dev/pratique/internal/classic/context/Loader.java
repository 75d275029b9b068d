package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;

/** Works out the value of a context entry, or throws {@link EvaluationException}. Immutable. */
interface Loader {
  /** Loads the entry in the scope that precedes it. */
  JsonNode load(Scope scope, RuleContext context);

  /** Returns the entry's value, given one from outside that stands in for its data source. */
  default JsonNode adopt(JsonNode given, Scope scope) {
    return given;
  }
}
