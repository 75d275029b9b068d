package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/** An {@code apiCall} entry. */
final class ApiCallLoader implements Loader {
  private final String name;
  private final CallTemplate call;
  private final Selection selection;
  private final JsonNode fallback;

  ApiCallLoader(String name, ContextEntry.ApiCall apiCall, TemplateCompiler templates) {
    this.name = name;
    this.call = new CallTemplate(apiCall.call(), templates);
    this.selection = Selection.compile(name, apiCall.jmesPath(), templates);
    this.fallback = apiCall.defaultValue().json();
  }

  @Override
  public JsonNode load(Scope scope, RuleContext context) {
    JsonNode reply;
    try {
      reply = fetch(scope);
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to fetch data for APICall: " + e.getMessage());
    }
    try {
      // The default stands for the whole entry, not for the reply.
      return reply == null ? fallback : selection.from(reply, scope);
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to store data for APICall: " + e.getMessage());
    }
  }

  /** Returns null if the call failed and there is a default. */
  private @Nullable JsonNode fetch(Scope scope) {
    CallTemplate.Request request;
    try {
      request = call.render(scope);
    } catch (EvaluationException e) {
      throw Selection.unresolved(name + " " + call.written(), e);
    }

    try {
      return request.send(scope.environment().sources());
    } catch (EvaluationException e) {
      if (Json.isAbsent(fallback)) {
        throw e;
      }
      return null;
    }
  }
}
