package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.Json;
import java.util.Map;

/** One {@code {{ }}}. Immutable. */
final class Variable {
  /** The expression for each kind of request and rule. */
  interface Choice {
    SplicedQuery in(Scope scope);
  }

  private final Choice query;
  private final boolean isShallow;
  private final Place place;
  private final TemplateCompiler compiler;

  Variable(Choice query, boolean isShallow, Place place, TemplateCompiler compiler) {
    this.query = query;
    this.isShallow = isShallow;
    this.place = place;
    this.compiler = compiler;
  }

  /**
   * Returns the value of a variable that stands alone, and so keeps its type. As in Kyverno, a text
   * is then left as it is, and the texts in a list or map are expanded even if the variable is
   * shallow.
   */
  JsonNode value(Scope scope, int depth) {
    JsonNode value = lookUp(scope, depth);
    return value.isContainerNode() && scope.environment().hasAuthoredVariables()
        ? expandTree(value, scope, depth)
        : value;
  }

  /** Returns the value of a variable that is part of a text. */
  String text(Scope scope, int depth) {
    return asText(expand(lookUp(scope, depth), scope, depth), scope);
  }

  static String asText(JsonNode value, Scope scope) {
    return value.isTextual()
        ? value.textValue()
        : Values.embeddedJson(value, scope.environment().budget());
  }

  JsonNode lookUp(Scope scope, int depth) {
    SplicedQuery chosen = query.in(scope);
    JsonNode value;
    try {
      value = chosen.search(scope, depth);
    } catch (UnresolvedVariableException e) {
      throw e;
    } catch (EvaluationException e) {
      throw new UnresolvedVariableException(chosen.source(scope), place, e);
    }
    Trace trace = scope.environment().trace();
    if (trace.isOn()) {
      // Only the policy's own text may go into a sentence.
      String name = depth == 0 ? "{{ " + chosen.source() + " }}" : "a variable within a value";
      trace.step(Explanation.Kind.VARIABLE, name.replace("%v", "% v") + " is %v", value);
    }
    return value;
  }

  /** Substitutes the variables in whatever authored text a value holds. */
  JsonNode expand(JsonNode value, Scope scope, int depth) {
    return isShallow || !scope.environment().hasAuthoredVariables()
        ? value
        : expandTree(value, scope, depth);
  }

  private JsonNode expandTree(JsonNode value, Scope scope, int depth) {
    Budget budget = scope.environment().budget();
    budget.spend(1);
    if (value instanceof AuthoredText && value.textValue().contains("{{")) {
      if (depth >= budget.limits().depth()) {
        throw new AbortException(
            "a variable expands to variables more than " + depth + " times over (limit: depth)");
      }
      budget.spend(value.textValue().length());
      return compiler.compileValue(value.textValue(), place).render(scope, depth + 1);
    }
    boolean changed = false;
    if (value.isArray()) {
      ArrayNode copy = Json.array();
      for (JsonNode element : value) {
        JsonNode expanded = expandTree(element, scope, depth);
        changed |= !Json.same(expanded, element);
        copy.add(expanded);
      }
      return changed ? copy : value;
    }
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        JsonNode expanded = expandTree(field.getValue(), scope, depth);
        changed |= !Json.same(expanded, field.getValue());
        copy.set(field.getKey(), expanded);
      }
      return changed ? copy : value;
    }
    return value;
  }
}
