package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.UnresolvedVariableException;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.AuthoredText;
import org.jspecify.annotations.Nullable;

/** A {@code variable} entry. */
final class VariableLoader implements Loader {
  private record Part(Template template, JsonNode source) {}

  private final String name;
  private final @Nullable Part value;
  private final @Nullable Part fallback;
  private final @Nullable Query query;
  private final @Nullable Template wholeQuery;
  private final String writtenQuery;
  private final boolean holdsVariables;

  VariableLoader(String name, ContextEntry.Variable variable, TemplateCompiler templates) {
    this.name = name;
    this.value = part(variable.value(), templates);
    this.fallback = part(variable.defaultValue(), templates);
    Field path = variable.jmesPath();
    this.query = path.hasContent() ? templates.compileQuery(path) : null;
    this.wholeQuery =
        path.text().startsWith("{{") && path.text().endsWith("}}")
            ? templates.compile(path.reportingTo(reportedForTheQuery -> {}))
            : null;
    this.writtenQuery = path.text();
    this.holdsVariables = hasEscapedVariable(variable.source().json());
  }

  private static @Nullable Part part(Field field, TemplateCompiler templates) {
    return field.isPresent()
        ? new Part(
            templates.compile(field.rewritten(AuthoredText.mark(field.json()))), field.json())
        : null;
  }

  private static boolean hasEscapedVariable(JsonNode json) {
    for (JsonNode child : json) {
      if (hasEscapedVariable(child)) {
        return true;
      }
    }
    return json.isTextual() && json.textValue().contains("\\{{");
  }

  @Override
  public JsonNode load(Scope scope, RuleContext context) {
    if (holdsVariables) {
      scope.environment().noteAuthoredVariables();
    }
    JsonNode otherwise = render(fallback, scope);
    JsonNode input = render(value, scope);
    JsonNode result =
        query != null ? search(query, input, otherwise, scope) : value != null ? input : otherwise;
    if (result.isNull()) {
      throw new EvaluationException(
          "failed to add context entry for variable " + name + " since it evaluated to nil");
    }
    return result;
  }

  private JsonNode render(@Nullable Part part, Scope scope) {
    if (part == null) {
      return NullNode.getInstance();
    }
    JsonNode rendered;
    try {
      rendered = part.template.render(scope);
    } catch (EvaluationException e) {
      throw Selection.unresolved(name + " " + GoText.value(part.source), e);
    }
    if (part.source.isContainerNode() && part.template.constant() == null) {
      Values.checkSize(rendered, scope.environment().budget());
    }
    return rendered;
  }

  private JsonNode search(Query query, JsonNode input, JsonNode otherwise, Scope scope) {
    try {
      if (value != null) {
        return query.search(input, scope);
      }
      JsonNode found = otherwise.isNull() ? query.search(scope) : query.find(scope);
      return found == null || found.isNull() ? otherwise : found;
    } catch (UnresolvedVariableException e) {
      throw Selection.unresolved(name + " " + query.source(), e);
    } catch (EvaluationException e) {
      if (wholeQuery != null && !wholeQuery.render(scope).isTextual()) {
        throw new EvaluationException(
            "jmespath value must be a string " + name + " " + writtenQuery + ": <nil>");
      }
      if (!otherwise.isNull()) {
        return otherwise;
      }
      String text = query.source(scope);
      String cause =
          value == null
              ? UnresolvedVariableException.describe(text, e)
              : e instanceof InvalidExpressionException
                  ? "failed to compile JMESPath: " + text + ", error: " + e.getMessage()
                  : e.getMessage();
      throw MissingKeyException.reworded(
          "failed to apply jmespath " + text + " to variable <nil>: " + cause, e);
    }
  }
}
