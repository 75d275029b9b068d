package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import java.util.Arrays;
import java.util.List;

/** The nodes that build a list or an object from several expressions. */
final class Multiselect {
  private Multiselect() {}

  static final class OfList extends ExpressionNode {
    private final List<ExpressionNode> parts;

    OfList(List<ExpressionNode> parts) {
      super(parts);
      this.parts = List.copyOf(parts);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      if (current.isNull()) {
        return current;
      }
      search.budget().grow(8L * parts.size());
      search.noteRepetition();
      return JsonNodeFactory.instance
          .arrayNode(parts.size())
          .addAll(Arrays.asList(values(current, search)));
    }

    JsonNode[] values(JsonNode current, Search search) {
      JsonNode[] values = new JsonNode[parts.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = parts.get(i).value(current, search);
      }
      return values;
    }
  }

  static final class OfObject extends ExpressionNode {
    private final List<ExpressionNode> keys;
    private final List<ExpressionNode> values;

    OfObject(List<ExpressionNode> keys, List<ExpressionNode> values) {
      super(values);
      this.keys = List.copyOf(keys);
      this.values = List.copyOf(values);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      if (current.isNull()) {
        return current;
      }
      search.budget().grow(32L * keys.size());
      search.noteRepetition();
      ObjectNode object = Json.object();
      for (int i = 0; i < keys.size(); i++) {
        object.set(
            keys.get(i).value(current, search).asText(), values.get(i).value(current, search));
      }
      return object;
    }
  }
}
