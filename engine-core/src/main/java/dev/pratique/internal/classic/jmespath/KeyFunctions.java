package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The functions that apply an expression to each element of a list. Those of jmespath-java refuse a
 * list of mixed types, and sort only objects.
 */
final class KeyFunctions {
  private record Keyed(JsonNode key, JsonNode element) {}

  private KeyFunctions() {}

  static JsonNode map(Arguments in) {
    in.budget().grow(8L * in.get(1).size());
    ArrayNode results = Json.array();
    for (JsonNode element : in.get(1)) {
      results.add(in.values().get(0).expression().search(element));
    }
    return results;
  }

  static JsonNode sortBy(Arguments in) {
    if (in.get(0).size() < 2) {
      return in.get(0);
    }
    in.budget().grow(8L * in.get(0).size());
    List<Keyed> keyed = keyed(in);
    keyed.sort(order(in));
    ArrayNode sorted = Json.array();
    keyed.forEach(each -> sorted.add(each.element));
    return sorted;
  }

  static JsonNode maxBy(Arguments in) {
    return first(in, order(in).reversed());
  }

  static JsonNode minBy(Arguments in) {
    return first(in, order(in));
  }

  /** Kyverno does not look at the key of a list's only element. */
  private static JsonNode first(Arguments in, Comparator<Keyed> order) {
    return switch (in.get(0).size()) {
      case 0 -> NullNode.getInstance();
      case 1 -> in.get(0).get(0);
      default -> Collections.min(keyed(in), order).element;
    };
  }

  private static Comparator<Keyed> order(Arguments in) {
    return Comparator.comparing(Keyed::key, new TreeAdapter(in.search()));
  }

  private static List<Keyed> keyed(Arguments in) {
    List<Keyed> keyed = new ArrayList<>();
    for (JsonNode element : in.get(0)) {
      JsonNode key = in.values().get(1).expression().search(element);
      if (keyed.isEmpty() && !key.isNumber() && !key.isTextual()) {
        throw new ExpressionException("invalid type, must be number of string");
      }
      if (!keyed.isEmpty() && key.getNodeType() != keyed.get(0).key.getNodeType()) {
        throw new ExpressionException(
            in.function().equals("sort_by")
                ? "error in sort_by comparison"
                : "invalid type, must be " + (keyed.get(0).key.isNumber() ? "number" : "string"));
      }
      keyed.add(new Keyed(key, element));
    }
    return keyed;
  }
}
