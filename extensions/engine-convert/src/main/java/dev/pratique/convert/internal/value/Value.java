package dev.pratique.convert.internal.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a JMESPath expression gives.
 *
 * @param cel reads the value; if there is none, it fails or gives null
 * @param isSet whether there is a value other than null
 * @param detail what else is known, which makes for a shorter translation
 */
public record Value(Cel cel, Cel isSet, Type type, Origin origin, Detail detail) {
  public static final Value NULL =
      new Value(Cel.NULL, Cel.FALSE, Type.UNKNOWN, Origin.NONE, new Computed());

  /** How a value came about. */
  public sealed interface Detail permits Computed, At, Either, Listed, Assembled {}

  /** It is the result of a function or an operator. */
  public record Computed() implements Detail {}

  /** It is a field of the request. */
  public record At(Place place) implements Detail {}

  /** It is {@code first || second}. */
  public record Either(Value first, Value second) implements Detail {}

  /** It is the result of a projection. */
  public record Listed(Items items) implements Detail {}

  /** It is a map whose fields CEL finds in different places. */
  public record Assembled(Fields fields) implements Detail {}

  /** Finds a field. If it is demanded, it is an error for it to be missing. */
  public interface Fields {
    Value get(String name, boolean isDemanded);
  }

  public static Value of(JsonNode constant) {
    return Json.isAbsent(constant) ? NULL : of(Literals.of(constant), Type.of(constant));
  }

  public static Value of(String text) {
    return of(TextNode.valueOf(text));
  }

  public static Value of(Cel cel, Type type) {
    return of(cel, type, Origin.NONE);
  }

  public static Value of(Cel cel, Type type, Origin origin) {
    return new Value(cel, Cel.TRUE, type, origin, new Computed());
  }

  public static Value of(Place place) {
    return place.isAbsent()
        ? NULL
        : new Value(place.plain(), place.isSet(), place.type(), place.origin(), new At(place));
  }

  public static Value of(Items items, Cel isSet) {
    Value sample = items.sample();
    return new Value(
        items.list(), isSet, Type.listOf(sample.type), sample.origin.asList(), new Listed(items));
  }

  /** Returns {@code this || other}. */
  public Value or(Value other) {
    // Only a list or map as the default says something of a field whose type is not known.
    Value first =
        type.is(Type.Sort.UNKNOWN) && other.type.is(Type.Sort.LIST, Type.Sort.MAP)
            ? withType(other.type)
            : this;
    Cel truthy = first.isTruthy();
    if (truthy.constant() != null) {
      return truthy.equals(Cel.TRUE) ? this : other;
    }
    boolean areAlike = first.type.sort() == other.type.sort();
    Type either =
        !areAlike && other.constant() == null
            ? Type.UNKNOWN
            : first.type.is(Type.Sort.TEXT) && !other.type.isWord() ? Type.TEXT : first.type;
    // An empty default stands for an empty value as well as for a missing one.
    Cel test = first.emptyValues().equals(List.of(other.cel)) ? isSet : truthy;
    Cel fallback = areAlike ? other.cel : Literals.dynamic(other.cel);
    return new Value(
        test.equals(Cel.TRUE) ? cel : Logic.select(test, cel, fallback),
        test.or(other.isSet),
        either,
        origin.and(other.origin),
        new Either(first, other));
  }

  public Value withType(Type other) {
    return detail instanceof At at
        ? of(at.place.withType(other))
        : new Value(cel, isSet, other, origin, detail);
  }

  public Value withFields(Fields fields) {
    return new Value(cel, isSet, type, origin, new Assembled(fields));
  }

  /** Returns the value as it is once {@link #isSet} has been tested. */
  public Value asPresent() {
    return detail instanceof At at
        ? of(at.place.asPresent())
        : new Value(cel, Cel.TRUE, type, origin, detail);
  }

  /** Returns the value, or a constant null, only under a condition. */
  public Value onlyIf(Cel test) {
    return test.equals(Cel.TRUE)
        ? this
        : new Value(
            cel,
            test.andThen(isSet),
            type,
            origin,
            detail instanceof Listed ? detail : new Computed());
  }

  public @Nullable JsonNode constant() {
    return isSet.equals(Cel.TRUE) || equals(NULL) ? cel.constant() : null;
  }

  public Value field(String name, boolean isDemanded) {
    if (detail instanceof Assembled assembled) {
      return assembled.fields.get(name, isDemanded);
    }
    JsonNode known = constant();
    if (known != null && (known.has(name) || !known.isObject() || !isDemanded)) {
      return of(known.path(name));
    }
    if (!type.is(Type.Sort.MAP, Type.Sort.UNKNOWN)) {
      return NULL;
    }
    Place place = place();
    return of(isDemanded ? place.demanding(place.field(name)) : place.field(name));
  }

  /** Returns the place from which fields and elements of the value are read. */
  public Place place() {
    if (detail instanceof At at) {
      return at.place;
    }
    Cel whole =
        detail instanceof Listed || detail instanceof Computed ? Literals.untyped(cel) : cel;
    return new Place(whole, null, isSet, type, origin, "", false);
  }

  /** Returns the elements, if this is a list that is set. */
  public Items items(Locals locals) {
    if (detail instanceof Listed listed) {
      return listed.items;
    }
    Place list = detail instanceof At at ? at.place : Place.of(cel, type, origin, "");
    return Items.of(list, locals);
  }

  /** Returns the value, which is null if there is none. */
  public Cel orNull() {
    if (detail instanceof At at) {
      return at.place.orValue(Cel.NULL);
    }
    return isSet.equals(Cel.TRUE) || equals(NULL)
        ? cel
        : Logic.select(isSet, Literals.dynamic(cel), Cel.NULL);
  }

  /** Returns the value for a function that takes no null. */
  public Cel orError() {
    return isSet.equals(Cel.TRUE) ? cel : cel.failing();
  }

  /** Returns whether JMESPath takes the value for true. */
  public Cel isTruthy() {
    return test(Value::isNotEmpty, Cel.FALSE);
  }

  private Cel isNotEmpty() {
    JsonNode known = constant();
    if (known != null && !known.isNull()) {
      return Cel.of(
          known.isBoolean()
              ? known.booleanValue()
              : known.isContainerNode() ? !known.isEmpty() : !known.asText().isEmpty());
    }
    if (detail instanceof Listed listed) {
      return listed.items.exists(each -> Cel.TRUE);
    }
    return switch (type.sort()) {
      case BOOLEAN -> detail instanceof At ? cel.eq(Cel.TRUE) : cel;
      default -> Logic.and(emptyValues().stream().map(cel::ne).toList());
    };
  }

  /** Returns the values of its type, other than null, that JMESPath takes for false. */
  private List<Cel> emptyValues() {
    return switch (type.sort()) {
      case TEXT, SCALAR, QUANTITY -> List.of(Cel.of(""));
      case BOOLEAN -> List.of(Cel.FALSE);
      case LIST -> List.of(Cel.EMPTY_LIST);
      case MAP -> List.of(Cel.EMPTY_MAP);
      case INTEGER -> List.of();
      case UNKNOWN -> List.of(Cel.of(""), Cel.FALSE, Cel.EMPTY_LIST, Cel.EMPTY_MAP);
    };
  }

  /** Applies a test that takes no null, and gives {@code whenNull} if there is no value. */
  public Cel test(Function<Value, Cel> test, Cel whenNull) {
    if (detail instanceof Either either) {
      Cel otherwise = either.second.test(test, whenNull);
      Value first = either.first;
      boolean emptyIsAlike =
          first.emptyValues().stream()
              .allMatch(
                  empty -> test.apply(of(requireNonNull(empty.constant()))).equals(otherwise));
      return emptyIsAlike
          ? first.test(test, otherwise)
          : first.isTruthy().choose(first.asPresent().test(test, otherwise), otherwise);
    }
    if (isSet.constant() != null) {
      return isSet.equals(Cel.TRUE) ? test.apply(this) : whenNull;
    }
    Cel direct = test.apply(asPresent());
    if (detail instanceof At at && whenNull.constant() != null) {
      Place place = at.place;
      Function<Cel, Cel> on = read -> test.apply(of(Place.of(read, type, origin, place.name())));
      if (!direct.equals(whenNull)
          && !type.is(Type.Sort.LIST, Type.Sort.MAP)
          && on.apply(Cel.NULL).equals(whenNull)
          && !direct.contains(part -> part.form() == Cel.Form.FUNCTION)) {
        // The test gives the right answer for null by itself.
        Cel unguarded = on.apply(place.unguarded(Cel.NULL));
        return whenNull.equals(Cel.TRUE)
            ? place.guard().not().or(unguarded)
            : place.guard().and(unguarded);
      }
      if (direct.mayFail()) {
        // It fails where the guard does, so `&&` and `||` hide nothing.
        return whenNull.equals(Cel.TRUE) ? isSet.not().or(direct) : isSet.and(direct);
      }
    }
    return isSet.choose(direct, whenNull);
  }
}
