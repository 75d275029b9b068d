package dev.pratique.internal.document.schema;

import dev.pratique.internal.document.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a place in a resource can hold. A rule may match several kinds, so a type is a union: it has
 * a field if any of its members has. Where nothing is known, it allows everything. Immutable.
 */
public final class FieldType {
  /** The type of a place about which nothing is known. */
  public static final FieldType UNKNOWN = of(Shape.Simple.ANY);

  private static final int DEEPEST_SUGGESTION = 4;
  private static final int MOST_NAMES_LISTED = 12;

  private final List<Shape> shapes;

  private FieldType(List<Shape> shapes) {
    this.shapes = shapes;
  }

  static FieldType of(Shape shape) {
    return new FieldType(List.of(shape));
  }

  /** Returns the union of some types; of none, {@link #UNKNOWN}. */
  public static FieldType anyOf(Collection<FieldType> types) {
    return union(types.stream().flatMap(type -> type.shapes.stream())).orElse(UNKNOWN);
  }

  /** Returns a map with just these fields. */
  public static FieldType structOf(Map<String, FieldType> fields) {
    Map<String, Shape> shapes = new LinkedHashMap<>();
    fields.forEach((name, type) -> shapes.put(name, type.asShape()));
    return of(new Shape.Struct(shapes, List.of()));
  }

  public static FieldType listOf(FieldType element) {
    return of(new Shape.ListOf(element.asShape()));
  }

  private Shape asShape() {
    return shapes.size() == 1 ? shapes.get(0) : new Shape.Union(shapes);
  }

  // Shapes are shared, and comparing them by value would walk whole schemas.
  private static Optional<FieldType> union(Stream<Shape> members) {
    Set<Shape> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Shape> shapes =
        members
            .flatMap(
                shape ->
                    shape instanceof Shape.Union union
                        ? union.members().stream()
                        : Stream.of(shape))
            .filter(seen::add)
            .toList();
    if (seen.contains(Shape.Simple.ANY)) {
      return Optional.of(UNKNOWN);
    }
    return shapes.isEmpty() ? Optional.empty() : Optional.of(new FieldType(shapes));
  }

  /** Returns the type of a field or of a map's value; nothing if there can be no such field. */
  public Optional<FieldType> field(String name) {
    return union(shapes.stream().map(shape -> fieldOf(shape, name)).filter(Objects::nonNull));
  }

  private static @Nullable Shape fieldOf(Shape shape, String name) {
    if (shape instanceof Shape.Struct struct) {
      return struct.fields().get(name);
    }
    if (shape instanceof Shape.MapOf map) {
      return map.value();
    }
    return shape == Shape.Simple.ANY ? shape : null;
  }

  /** Returns the type of a list's elements; nothing if this cannot be a list. */
  public Optional<FieldType> element() {
    return isUnknown()
        ? Optional.of(this)
        : union(members(Shape.ListOf.class).map(Shape.ListOf::element));
  }

  /** Returns the type of the values of a map with free keys; of any other type nothing is known. */
  public FieldType mapValue() {
    return isMap() ? field("").orElse(UNKNOWN) : UNKNOWN;
  }

  /** Returns the names of the declared fields. */
  public Set<String> fieldNames() {
    Set<String> names = new LinkedHashSet<>();
    members(Shape.Struct.class).forEach(struct -> names.addAll(struct.fields().keySet()));
    return names;
  }

  /** Returns whether the schema of every member requires a field. */
  public boolean requires(String name) {
    return all(shape -> shape instanceof Shape.Struct struct && struct.required().contains(name));
  }

  /** Returns the values that a text may have; none if it may have any. */
  public List<String> choices() {
    return all(shape -> shape instanceof Shape.Text text && !text.choices().isEmpty())
        ? members(Shape.Text.class).flatMap(text -> text.choices().stream()).distinct().toList()
        : List.of();
  }

  public boolean isUnknown() {
    return shapes.get(0) == Shape.Simple.ANY;
  }

  /** Returns whether this is surely a map with declared fields. */
  public boolean isStruct() {
    return all(Shape.Struct.class::isInstance);
  }

  /** Returns whether this is surely a map with free keys, as labels are. */
  public boolean isMap() {
    return all(Shape.MapOf.class::isInstance);
  }

  public boolean isList() {
    return all(Shape.ListOf.class::isInstance);
  }

  public boolean isScalar() {
    return !isUnknown()
        && all(shape -> shape instanceof Shape.Text || shape instanceof Shape.Simple);
  }

  public boolean isText() {
    return all(Shape.Text.class::isInstance);
  }

  public boolean isBoolean() {
    return all(shape -> shape == Shape.Simple.BOOLEAN);
  }

  public boolean isNumber() {
    return all(shape -> shape == Shape.Simple.INTEGER || shape == Shape.Simple.NUMBER);
  }

  public boolean isInteger() {
    return all(shape -> shape == Shape.Simple.INTEGER);
  }

  public boolean isQuantity() {
    return all(shape -> shape == Shape.Simple.QUANTITY);
  }

  /** Returns the type in an author's words, such as {@code a list}. */
  public String describe() {
    if (isList()) {
      return "a list";
    }
    if (isScalar()) {
      return isBoolean()
          ? "a boolean"
          : isNumber() ? "a number" : isText() ? "a text" : "one value";
    }
    return "a map";
  }

  /** Returns help for a field that this type lacks: where it belongs, or what was meant. */
  public String helpForUnknown(String name) {
    Optional<String> nearest = Spelling.nearest(name, fieldNames());
    Optional<List<String>> owner = pathToOwnerOf(name);
    if (owner.isPresent() && (nearest.isEmpty() || owner.get().get(0).endsWith("emplate"))) {
      return "it is a field of `"
          + String.join(".", owner.get())
          + "`"
          + (owner.get().size() == 1 ? ": check the indentation" : "");
    }
    return nearest.isEmpty() && fieldNames().size() > MOST_NAMES_LISTED
        ? "check its spelling and its level"
        : Spelling.help(name, fieldNames());
  }

  /** Returns the shortest way down to a map that declares a field, through lists too. */
  public Optional<List<String>> pathToOwnerOf(String name) {
    record Step(Shape shape, List<String> path) {}
    Deque<Step> queue = new ArrayDeque<>();
    shapes.forEach(shape -> queue.add(new Step(shape, List.of())));
    Set<Shape> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Step step = queue.poll(); step != null; step = queue.poll()) {
      if (step.shape instanceof Shape.ListOf list) {
        queue.addFirst(new Step(list.element(), step.path));
      } else if (step.shape instanceof Shape.Struct struct && seen.add(struct)) {
        if (!step.path.isEmpty() && struct.fields().containsKey(name)) {
          return Optional.of(step.path);
        }
        if (step.path.size() < DEEPEST_SUGGESTION) {
          for (Map.Entry<String, Shape> field : struct.fields().entrySet()) {
            List<String> path = new ArrayList<>(step.path);
            path.add(field.getKey());
            queue.add(new Step(field.getValue(), path));
          }
        }
      }
    }
    return Optional.empty();
  }

  private boolean all(Predicate<Shape> test) {
    return shapes.stream().allMatch(test);
  }

  private <S extends Shape> Stream<S> members(Class<S> type) {
    return shapes.stream().filter(type::isInstance).map(type::cast);
  }
}
