package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.convert.internal.value.Shape;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The values with which a part of a request is tried: those that a rule names, and their
 * neighbours.
 */
final class Samples {
  private static final int MOST_NAMED = 12;

  private Samples() {}

  static boolean isMap(Shape shape) {
    return shape.type().is(Type.Sort.MAP)
        || (shape.type().is(Type.Sort.UNKNOWN) && !shape.fields().isEmpty());
  }

  static JsonNode first(Shape shape) {
    return !isMap(shape) ? of(shape).get(0) : emptyMap(shape);
  }

  static JsonNode emptyMap(Shape shape) {
    return least(shape.type().is(Type.Sort.MAP) ? shape.type() : Type.MAP);
  }

  /** Returns the least value of a type that the API server takes. */
  static JsonNode least(Type type) {
    return switch (type.sort()) {
      case MAP -> {
        ObjectNode map = Json.object();
        type.schema().fieldNames().stream()
            .sorted()
            .filter(type::requires)
            .forEach(name -> map.set(name, least(type.field(name))));
        yield map;
      }
      case LIST -> Json.array().add(least(type.element()));
      case INTEGER -> Json.number(1);
      case BOOLEAN -> BooleanNode.FALSE;
      case QUANTITY -> TextNode.valueOf("1");
      default -> TextNode.valueOf(type.schema().choices().stream().findFirst().orElse("example"));
    };
  }

  /** Returns the values of a part that is neither a map nor a list. */
  static List<JsonNode> of(Shape shape) {
    Type type = shape.type();
    List<String> named =
        shape.samples().stream()
            .limit(MOST_NAMED)
            .map(each -> Wildcards.example(each.asText()))
            .toList();
    Set<JsonNode> values = new LinkedHashSet<>();
    if (type.is(Type.Sort.BOOLEAN)) {
      boolean first = named.contains("true");
      return List.of(BooleanNode.valueOf(first), BooleanNode.valueOf(!first));
    }
    if (!type.schema().choices().isEmpty()) {
      return Stream.concat(named.stream(), type.schema().choices().stream())
          .distinct()
          .<JsonNode>map(TextNode::valueOf)
          .toList();
    }
    if (type.is(Type.Sort.UNKNOWN)) {
      shape.samples().stream().filter(each -> !each.isTextual()).forEach(values::add);
    }
    for (String text : named) {
      Quantity amount = Quantity.parse(text);
      if (amount != null) {
        around(amount, text, type, values);
      } else if (!type.is(Type.Sort.INTEGER, Type.Sort.QUANTITY)) {
        Stream.of(text, text + "x").map(TextNode::valueOf).forEach(values::add);
      }
      Long nanos = GoDuration.parse(text);
      if (nanos != null && amount == null && !type.is(Type.Sort.INTEGER, Type.Sort.QUANTITY)) {
        Stream.of(nanos / 2, nanos, nanos * 2)
            .map(each -> TextNode.valueOf(GoDuration.format(each)))
            .forEach(values::add);
      }
    }
    values.add(least(type));
    switch (type.sort()) {
      case INTEGER -> values.add(Json.number(0));
      case QUANTITY -> Stream.of("500m", "2Gi").map(TextNode::valueOf).forEach(values::add);
      default -> Stream.of("other", "").map(TextNode::valueOf).forEach(values::add);
    }
    if (!type.isWord() && type.is(Type.Sort.TEXT, Type.Sort.UNKNOWN) && !named.isEmpty()) {
      values.add(TextNode.valueOf("*"));
    }
    values.removeIf(
        each -> each.asText().isEmpty() && shape.isRequired() && type.is(Type.Sort.TEXT));
    return List.copyOf(values);
  }

  /**
   * Returns what a field whose type is not known could hold, though the rule does not suggest it.
   */
  static List<JsonNode> ofOtherTypes(Shape shape) {
    if (!shape.type().is(Type.Sort.UNKNOWN) || shape.isList() || isMap(shape)) {
      return List.of();
    }
    List<JsonNode> suggested = of(shape);
    return Stream.of(
            Json.array().add(suggested.get(0)),
            Json.array().add("other"),
            Json.number(7),
            BooleanNode.TRUE,
            BooleanNode.FALSE)
        .filter(each -> !suggested.contains(each))
        .toList();
  }

  /** Adds a bound, and what lies just below and above it, as numbers and as texts. */
  private static void around(Quantity bound, String written, Type type, Set<JsonNode> values) {
    Long whole = bound.exactLong();
    if (!type.is(Type.Sort.INTEGER)) {
      values.add(TextNode.valueOf(written));
    }
    for (int step : List.of(0, -1, 1)) {
      if (whole != null && !type.is(Type.Sort.TEXT)) {
        values.add(Json.number(whole + step));
      }
      if (!type.is(Type.Sort.INTEGER)) {
        BigDecimal distance = BigDecimal.valueOf(step, whole == null ? 3 : 0);
        values.add(
            TextNode.valueOf(Quantity.of(bound.amount().add(distance), bound.format()).toString()));
      }
    }
  }
}
