package dev.pratique.convert.internal.value;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A field of a request, which may be missing or null.
 *
 * @param plain reads it, and fails if it is missing
 * @param optional reads it as an optional; null if no step to it may be missing
 * @param guard has to hold before either is evaluated, or else the field counts as null
 * @param name the last key on the way to it
 * @param isNullable false for a field that the API server requires
 */
public record Place(
    Cel plain,
    @Nullable Cel optional,
    Cel guard,
    Type type,
    Origin origin,
    String name,
    boolean isNullable) {
  /** The name of a whole resource, which always has its kind and its metadata. */
  public static final String RESOURCE = "(resource)";

  private static final Cel NOTHING = Cel.call("optional.none");

  /** Returns a value that is always there. */
  public static Place of(Cel value, Type type, Origin origin, String name) {
    return new Place(value, null, Cel.TRUE, type, origin, name, false);
  }

  /** Returns the place of an optional value. */
  public static Place ofOptional(Cel value, Type type, Origin origin) {
    return new Place(value.method("value"), value, Cel.TRUE, type, origin, "", false);
  }

  /** Returns the same place for a request that lacks it. Every test of it is a constant. */
  public Place asAbsent() {
    return new Place(Cel.NULL, NOTHING, Cel.TRUE, type, origin, name, isNullable);
  }

  /** Returns the same place once it is known to have a value. */
  public Place asPresent() {
    return of(plain, type, origin, name);
  }

  public Place asNullable() {
    return new Place(plain, optional, guard, type, origin, name, true);
  }

  public Place withType(Type other) {
    return new Place(plain, optional, guard, other, origin, name, isNullable);
  }

  public boolean isAbsent() {
    return NOTHING.equals(optional);
  }

  /** Returns a field that may be missing. */
  public Place field(String key) {
    if (name.equals(RESOURCE)
        && !isNullable
        && optional == null
        && key.matches("metadata|kind|apiVersion")) {
      return new Place(
          plain.field(key), null, guard, type.field(key), origin.field(key), key, false);
    }
    return step(
        from -> from.field(key, true),
        plain.field(key),
        type.field(key),
        origin.field(key),
        key,
        !type.requires(key));
  }

  /** Returns the field or element that an expression names. */
  public Place at(Cel key, boolean isList) {
    return step(
        from -> from.index(key, true),
        plain.index(key, false),
        isList ? type.element() : type.field(""),
        isList ? origin.element() : origin.field("example"),
        "",
        !isList);
  }

  private Place step(
      UnaryOperator<Cel> read, Cel direct, Type inner, Origin from, String key, boolean nullable) {
    Place found =
        new Place(
            direct,
            read.apply(optional == null ? plain : optional),
            guard,
            inner,
            from,
            key,
            nullable);
    return isAbsent() ? found.asAbsent() : found;
  }

  /** Returns a field of this place, read so that it is an error if it is missing. */
  public Place demanding(Place field) {
    if (isAbsent()) {
      return field;
    }
    Cel read =
        type.requires(field.name) || field.optional == null ? field.plain : field.plain.failing();
    boolean nullable = field.isNullable && !type.namesResource(field.name);
    return new Place(read, null, isSet(), field.type, field.origin, field.name, nullable);
  }

  /** Returns whether it is there, even as null. */
  public Cel isThere() {
    if (optional == null || isAbsent()) {
      return isAbsent() ? Cel.FALSE : guard;
    }
    boolean isOneStep = optional.form() == Cel.Form.FIELD && optional.parts().equals(plain.parts());
    return guard.and(isOneStep ? Cel.call("has", plain) : optional.method("hasValue"));
  }

  /** Returns whether it is there and not null. */
  public Cel isSet() {
    return isNullable ? guard.and(unguarded(Cel.NULL).ne(Cel.NULL)) : isThere();
  }

  /** Returns its value, or the fallback if it is missing. */
  public Cel orValue(Cel fallback) {
    return guard.equals(Cel.TRUE)
        ? unguarded(fallback)
        : guard.choose(unguarded(fallback), fallback);
  }

  Cel unguarded(Cel fallback) {
    if (optional == null || isAbsent()) {
      return optional == null ? plain : fallback;
    }
    // After an index, Kyverno's checker takes the type of the fallback for that of the field.
    boolean isInferred =
        optional.contains(
            part -> part.form() == Cel.Form.INDEX || part.text().equals("namespaceObject"));
    return optional.method(
        "orValue", isInferred && !fallback.isText() ? Literals.dynamic(fallback) : fallback);
  }
}
