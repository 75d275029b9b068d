package dev.pratique.convert.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * The parts of a request that a value comes from.
 *
 * @param isKey whether the value is a key of these parts
 * @param isList whether the value is a list of them
 */
public record Origin(List<Shape> shapes, boolean isKey, boolean isList) {
  public static final Origin NONE = new Origin(List.of(), false, false);

  public static Origin of(Shape shape) {
    return new Origin(List.of(shape), false, false);
  }

  public Origin field(String name) {
    return isKey || isList
        ? NONE
        : new Origin(shapes.stream().map(shape -> shape.field(name)).toList(), false, false);
  }

  public Origin element() {
    return new Origin(
        isList || isKey ? shapes : shapes.stream().map(Shape::element).toList(), isKey, false);
  }

  public Origin keys() {
    shapes.stream()
        .filter(shape -> shape.type().is(Type.Sort.UNKNOWN))
        .forEach(shape -> shape.field("example"));
    return new Origin(shapes, true, true);
  }

  public Origin asList() {
    return new Origin(shapes, isKey, true);
  }

  public Origin and(Origin other) {
    if (shapes.isEmpty() || isKey != other.isKey || isList != other.isList) {
      return shapes.isEmpty() ? other : this;
    }
    return new Origin(
        Stream.concat(shapes.stream(), other.shapes.stream()).toList(), isKey, isList);
  }

  /** Notes a value that the rule compares this one with. */
  public void note(JsonNode sample) {
    if (sample.isArray()) {
      sample.forEach(this::note);
    } else if (!isKey) {
      shapes.forEach(shape -> shape.addSample(sample));
    } else if (sample.isTextual() && !sample.textValue().isEmpty()) {
      String key = Wildcards.example(sample.textValue());
      shapes.stream()
          .filter(shape -> shape.type().schema().field(key).isPresent())
          .forEach(shape -> shape.field(key));
    }
  }

  public void note(String sample) {
    note(TextNode.valueOf(sample));
  }
}
