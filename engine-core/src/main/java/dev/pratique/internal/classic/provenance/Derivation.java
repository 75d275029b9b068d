package dev.pratique.internal.classic.provenance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value, and how it came about. */
public sealed interface Derivation {
  /** Returns the value, which is JSON null for a field that is not there. */
  JsonNode value();

  /** Returns the field of the resource that it is or was made from; null if there is none. */
  @Nullable Location location();

  /** Returns a value that owes nothing to the resource. */
  static Derivation given(JsonNode value) {
    return new Computed(value, Operation.OTHER, List.of());
  }

  /** Returns the value of a variable that holds the resource, or a part of it. */
  static Derivation root(String variable, JsonNode value) {
    return new Stored(value, Location.of(variable, value));
  }

  /** Returns a request, of which only the field {@code object} is the resource. */
  static Derivation request(JsonNode request, JsonNode object) {
    Derivation resource = root("object", object);
    return new MapOf(request, Map.of("object", resource), resource.location());
  }

  /** Returns what has the value first-hand, past whatever only handed it on. */
  default Derivation source() {
    return this;
  }

  /** Returns a field of a map. */
  Derivation field(String key);

  /** Returns the elements of a list or the values of a map; of anything else, none. */
  List<Derivation> elements();

  private static JsonNode orNull(JsonNode map, String key) {
    return requireNonNullElse(map.get(key), NullNode.getInstance());
  }

  private static List<Derivation> fieldsOf(Derivation map) {
    return map.value().properties().stream().map(each -> map.field(each.getKey())).toList();
  }

  /** A field of the resource. */
  record Stored(JsonNode value, Location location) implements Derivation {
    @Override
    public Derivation field(String key) {
      JsonNode child = orNull(value, key);
      return new Stored(child, location.child(key, child));
    }

    @Override
    public List<Derivation> elements() {
      return value.isArray()
          ? IntStream.range(0, value.size()).mapToObj(this::element).toList()
          : fieldsOf(this);
    }

    Derivation element(int index) {
      JsonNode child = requireNonNullElse(value.get(index), NullNode.getInstance());
      return new Stored(child, location.child(Integer.toString(index), child));
    }

    /** Returns the list or map that holds it; null for a whole variable. */
    public @Nullable Location holder() {
      return location.parent();
    }
  }

  /** A list that an expression put together. */
  record ListOf(JsonNode value, List<Derivation> elements, @Nullable Location location)
      implements Derivation {
    static ListOf of(List<Derivation> elements, @Nullable Location location) {
      ArrayNode list = Json.array();
      elements.forEach(element -> list.add(element.value()));
      return new ListOf(list, elements, location);
    }

    @Override
    public Derivation field(String key) {
      return new Computed(NullNode.getInstance(), Operation.OTHER, List.of(), location);
    }
  }

  /** A map that an expression put together. The fields that are not listed were given. */
  record MapOf(JsonNode value, Map<String, Derivation> fields, @Nullable Location location)
      implements Derivation {
    static MapOf of(Map<String, Derivation> fields, @Nullable Location location) {
      ObjectNode map = Json.object();
      fields.forEach((key, field) -> map.set(key, field.value()));
      return new MapOf(map, fields, location);
    }

    @Override
    public Derivation field(String key) {
      return fields.containsKey(key) ? fields.get(key) : given(orNull(value, key));
    }

    @Override
    public List<Derivation> elements() {
      return fieldsOf(this);
    }
  }

  /**
   * What a projection made of one element, its owner.
   *
   * @param filter the condition that let the owner through, if there was one
   */
  record Projected(Derivation result, Derivation owner, @Nullable Derivation filter)
      implements Derivation {
    @Override
    public JsonNode value() {
      return result.value();
    }

    @Override
    public @Nullable Location location() {
      return result.location() == null ? owner.location() : result.location();
    }

    @Override
    public Derivation source() {
      return result.source();
    }

    @Override
    public Derivation field(String key) {
      return new Projected(result.field(key), owner, filter);
    }

    @Override
    public List<Derivation> elements() {
      return result.elements().stream()
          .<Derivation>map(each -> new Projected(each, each, filter))
          .toList();
    }
  }

  /** What an index took from a computed list, and so let stand for the other elements. */
  record OneOf(Derivation taken, ListOf list) implements Derivation {
    @Override
    public JsonNode value() {
      return taken.value();
    }

    @Override
    public @Nullable Location location() {
      return list.location();
    }

    @Override
    public Derivation field(String key) {
      List<Derivation> fields = list.elements().stream().map(each -> each.field(key)).toList();
      return new OneOf(taken.field(key), ListOf.of(fields, list.location()));
    }

    @Override
    public List<Derivation> elements() {
      return taken.elements();
    }
  }

  /** {@code ||} or {@code &&}, which gives the value of one operand. */
  record Junction(boolean isOr, List<Derivation> operands, Derivation chosen)
      implements Derivation {
    static Junction of(boolean isOr, List<Derivation> operands) {
      return new Junction(
          isOr,
          operands,
          operands.stream()
              .filter(each -> Values.isTruthy(each.value()) == isOr)
              .findFirst()
              .orElse(operands.get(operands.size() - 1)));
    }

    @Override
    public JsonNode value() {
      return chosen.value();
    }

    /** A default stands where the field would. */
    @Override
    public @Nullable Location location() {
      Location own = chosen.location();
      return own == null ? firstLocation(operands) : own;
    }

    @Override
    public Derivation source() {
      return chosen.source();
    }

    @Override
    public Derivation field(String key) {
      return (chosen.location() == null && !chosen.value().has(key) ? operands.get(0) : chosen)
          .field(key);
    }

    @Override
    public List<Derivation> elements() {
      return chosen.elements();
    }
  }

  /** {@code left == right} and its like. */
  record Compared(JsonNode value, JmesPath.Relation relation, Derivation left, Derivation right)
      implements Derivation {
    @Override
    public @Nullable Location location() {
      return firstLocation(List.of(left, right));
    }

    @Override
    public Derivation field(String key) {
      return given(NullNode.getInstance());
    }

    @Override
    public List<Derivation> elements() {
      return List.of();
    }
  }

  /** The operations of which it is known how their result hangs on their inputs. */
  enum Operation {
    LITERAL,
    NOT,
    CONTAINS,
    LENGTH,
    SUM,
    DIFFERENCE,
    /** A data source was asked about the inputs. */
    LOOKUP,
    OTHER
  }

  /** The result of a function, or a part of it. */
  record Computed(
      JsonNode value, Operation operation, List<Derivation> inputs, @Nullable Location location)
      implements Derivation {
    Computed(JsonNode value, Operation operation, List<Derivation> inputs) {
      this(value, operation, inputs, firstLocation(inputs));
    }

    @Override
    public Derivation field(String key) {
      return part(orNull(value, key), inputs);
    }

    /**
     * An element that was in an input, as after sorting, is still that one. One that was made from
     * a map, such as a key, is told from the others by its value, whatever else the map holds.
     */
    @Override
    public List<Derivation> elements() {
      if (operation == Operation.LOOKUP) {
        return Streams.stream(value).map(element -> part(element, inputs)).toList();
      }
      IdentityHashMap<JsonNode, Deque<Derivation>> handedOn = new IdentityHashMap<>();
      for (Derivation input : inputs) {
        for (Derivation element : input.elements()) {
          handedOn.computeIfAbsent(element.value(), key -> new ArrayDeque<>(1)).add(element);
        }
      }
      List<Derivation> others = inputs.stream().filter(each -> !each.value().isObject()).toList();
      List<Derivation> elements = new ArrayList<>();
      for (JsonNode element : value) {
        Deque<Derivation> same = handedOn.get(element);
        elements.add(same == null || same.isEmpty() ? part(element, others) : same.remove());
      }
      return elements;
    }

    private Derivation part(JsonNode part, List<Derivation> from) {
      return new Computed(
          part, operation == Operation.LOOKUP ? operation : Operation.OTHER, from, location);
    }
  }

  /** Returns the location of the first that has one. */
  static @Nullable Location firstLocation(List<Derivation> derivations) {
    for (Derivation each : derivations) {
      Location location = each.location();
      if (location != null) {
        return location;
      }
    }
    return null;
  }
}
