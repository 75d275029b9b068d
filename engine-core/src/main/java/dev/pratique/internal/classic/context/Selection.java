package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.jmespath.ExpressionException;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.UnresolvedVariableException;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** The optional {@code jmesPath} of an entry, which picks from what the entry fetched. */
record Selection(String entry, @Nullable Query query) {
  static Selection compile(String entry, Field text, TemplateCompiler templates) {

    return new Selection(entry, text.hasContent() ? templates.compileQuery(text) : null);
  }

  JsonNode from(JsonNode data, Scope scope) {
    if (query == null) {
      return data;
    }
    try {
      return query.search(data, scope);
    } catch (UnresolvedVariableException e) {
      throw unresolved(entry + " JMESPath " + query.source(), e);
    } catch (ExpressionException e) {
      throw new EvaluationException(
          "failed to apply JMESPath "
              + query.source(scope)
              + " for context entry "
              + entry
              + ": "
              + e.getMessage());
    }
  }

  static EvaluationException unresolved(String what, EvaluationException cause) {
    return MissingKeyException.reworded(
        "failed to substitute variables in context entry " + what + ": " + cause.getMessage(),
        cause);
  }
}
