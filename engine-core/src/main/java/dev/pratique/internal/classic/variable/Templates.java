package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes of a template. */
final class Templates {
  private Templates() {}

  /** A template that knows how many expansions of authored text lie around it. */
  interface Part extends Template {
    JsonNode render(Scope scope, int depth);

    @Override
    default JsonNode render(Scope scope) {
      return render(scope, 0);
    }

    @Override
    default @Nullable JsonNode constant() {
      return null;
    }
  }

  record Constant(JsonNode value) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      return value;
    }

    @Override
    public JsonNode constant() {
      return value;
    }
  }

  /** A fault that Kyverno reports only once the rule gets this far. */
  record Failing(String message) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      throw new EvaluationException(message);
    }
  }

  record Whole(Variable variable) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      return variable.value(scope, depth);
    }
  }

  record Text(List<String> pieces, List<Variable> variables) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      Budget budget = scope.environment().budget();
      StringBuilder text = new StringBuilder(pieces.get(0));
      budget.grow(text.length());
      for (int i = 0; i < variables.size(); i++) {
        String value = variables.get(i).text(scope, depth);
        String piece = pieces.get(i + 1);
        budget.grow((long) value.length() + piece.length());
        text.append(value).append(piece);
      }
      return TextNode.valueOf(text.toString());
    }
  }

  record OfList(List<Part> elements) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      scope.environment().budget().spend(elements.size());
      ArrayNode list = JsonNodeFactory.instance.arrayNode(elements.size());
      for (int i = 0; i < elements.size(); i++) {
        list.add(elements.get(i).render(scope, depth));
      }
      return list;
    }
  }

  /** A list or map with several lone variables, which may repeat one large value. */
  record Bounded(Part tree) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      JsonNode value = tree.render(scope, depth);
      Values.checkSize(value, scope.environment().budget());
      return value;
    }
  }

  record Entry(String source, Part key, Part value) {}

  record OfMap(List<Entry> entries) implements Part {
    @Override
    public JsonNode render(Scope scope, int depth) {
      scope.environment().budget().spend(entries.size());
      ObjectNode map = Json.object();
      for (int i = 0; i < entries.size(); i++) {
        Entry entry = entries.get(i);
        JsonNode key = entry.key.render(scope, depth);
        if (!key.isTextual() && !key.isNull()) {
          throw new EvaluationException(
              "expected string after substituting variables in key \"" + entry.source + "\"");
        }
        map.set(key.isNull() ? entry.source : key.textValue(), entry.value.render(scope, depth));
      }
      return map;
    }
  }
}
