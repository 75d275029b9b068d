package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;

/**
 * Applies an expression to many values and lists the results other than null. As in Kyverno, every
 * projection but {@code [*]} and slices gives null if the expression on its left fails.
 */
abstract class Projection extends ExpressionNode {
  private static final int USUAL_LENGTH = 6;

  final ExpressionNode source;
  private final ExpressionNode each;

  private Projection(ExpressionNode source, ExpressionNode each) {
    super(source, each);
    this.source = source;
    this.each = each;
  }

  private Projection(ExpressionNode source, ExpressionNode each, ExpressionNode further) {
    super(source, each, further);
    this.source = source;
    this.each = each;
  }

  static ExpressionNode flatten(ExpressionNode source, ExpressionNode each) {
    return source instanceof Paths.Chain chain && chain.last() instanceof Multiselect.OfList list
        ? new FlattenSelected(chain.withoutLast(), list, each)
        : new Flatten(source, each);
  }

  final JsonNode sourceOrNull(JsonNode current, Search search) {
    int unfinished = search.unfinishedElements();
    try {
      return source.value(current, search);
    } catch (ExpressionException e) {
      return search.absorb(e, unfinished);
    }
  }

  final void project(JsonNode element, ArrayNode results, Search search) {
    JsonNode result = search.ofElement(each, element);
    if (!(result instanceof NullNode)) {
      search.budget().grow(4);
      results.add(result);
    }
  }

  final void projectFlattened(JsonNode element, ArrayNode results, Search search) {
    if (element instanceof ArrayNode list) {
      search.budget().spend(1);
      for (int i = 0; i < list.size(); i++) {
        project(list.get(i), results, search);
      }
    } else {
      project(element, results, search);
    }
  }

  static final class OfList extends Projection {
    OfList(ExpressionNode source, ExpressionNode each) {
      super(source, each);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode list = source.value(current, search);
      if (!list.isArray()) {
        return NullNode.getInstance();
      }
      ArrayNode results = Json.array();
      for (int i = 0; i < list.size(); i++) {
        project(list.get(i), results, search);
      }
      return results;
    }
  }

  static final class OfValues extends Projection {
    OfValues(ExpressionNode source, ExpressionNode each) {
      super(source, each);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode object = sourceOrNull(current, search);
      if (!object.isObject()) {
        return NullNode.getInstance();
      }
      ArrayNode results = Json.array();
      for (JsonNode value : object) {
        project(value, results, search);
      }
      return results;
    }
  }

  static final class Filter extends Projection {
    private final ExpressionNode condition;

    Filter(ExpressionNode source, ExpressionNode condition, ExpressionNode each) {
      super(source, each, condition);
      this.condition = condition;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode list = sourceOrNull(current, search);
      if (!list.isArray()) {
        return NullNode.getInstance();
      }
      ArrayNode results = Json.array();
      for (int i = 0; i < list.size(); i++) {
        if (Values.isTruthy(search.ofElement(condition, list.get(i)))) {
          project(list.get(i), results, search);
        }
      }
      return results;
    }
  }

  private static final class Flatten extends Projection {
    Flatten(ExpressionNode source, ExpressionNode each) {
      super(source, each);
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      if (!(sourceOrNull(current, search) instanceof ArrayNode list)) {
        return NullNode.getInstance();
      }
      ArrayNode results = list.arrayNode(Math.min(2 * list.size(), USUAL_LENGTH));
      for (int i = 0; i < list.size(); i++) {
        projectFlattened(list.get(i), results, search);
      }
      return results;
    }
  }

  /** {@code a.[x, y][]}, which is how policies join container lists, without the list between. */
  private static final class FlattenSelected extends Projection {
    private final Multiselect.OfList selection;

    FlattenSelected(ExpressionNode source, Multiselect.OfList selection, ExpressionNode each) {
      super(source, each, selection);
      this.selection = selection;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      JsonNode owner = sourceOrNull(current, search);
      if (owner.isNull()) {
        return owner;
      }
      JsonNode[] selected;
      int unfinished = search.unfinishedElements();
      try {
        selected = selection.values(owner, search);
      } catch (ExpressionException e) {
        return search.absorb(e, unfinished);
      }
      ArrayNode results = JsonNodeFactory.instance.arrayNode(USUAL_LENGTH);
      int nested = 0;
      for (JsonNode value : selected) {
        nested += value instanceof ObjectNode ? 1 : 0;
        projectFlattened(value, results, search);
      }
      if (nested > 0) {
        search.noteRepetition();
      }
      return results;
    }
  }
}
