package dev.pratique.convert.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.Value;

/** What comparisons in expressions and in conditions share. */
final class Operands {
  private Operands() {}

  /** Tells the self-check that two values are compared. */
  static void note(Value left, Value right) {
    noteOn(left, right);
    noteOn(right, left);
  }

  private static void noteOn(Value value, Value other) {
    JsonNode known = other.constant();
    value.origin().note(known != null ? known : TextNode.valueOf("same"));
  }

  /** Returns whether two values are equal as JSON; null equals null. */
  static Cel same(Value left, Value right) {
    if (left.constant() != null && right.constant() == null) {
      return same(right, left);
    }
    if (right.equals(Value.NULL)) {
      return left.isSet().not();
    }
    return right.isSet().equals(Cel.TRUE)
        ? left.test(present -> sameIfSet(present, right), Cel.FALSE)
        : left.orNull().eq(right.orNull());
  }

  static Cel sameIfSet(Value left, Value right) {
    if (left.type().sort() != right.type().sort()
        && !left.type().isMixed()
        && !right.type().isMixed()) {
      return Cel.FALSE;
    }
    if (left.type().is(Type.Sort.BOOLEAN)
        && !(left.detail() instanceof Value.At)
        && right.constant() != null) {
      return right.cel().equals(Cel.TRUE) ? left.cel() : left.cel().not();
    }
    return left.cel().eq(right.cel());
  }

  /** Returns whether a value that is set is a number. */
  static Cel isNumber(Value value) {
    JsonNode known = value.cel().constant();
    if (known != null && !known.isNull()) {
      return Cel.of(known.isNumber());
    }
    if (value.type().is(Type.Sort.UNKNOWN)) {
      Cel type = Cel.call("type", value.cel());
      return type.eq(Cel.name("int")).or(type.eq(Cel.name("double")));
    }
    return value.type().isMixed()
        ? Texts.isText(value).not()
        : Cel.of(value.type().is(Type.Sort.INTEGER));
  }
}
