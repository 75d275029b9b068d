package dev.pratique.cel.internal.language.function;

import com.google.re2j.Pattern;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructTypeReference;
import dev.cel.common.types.TypeParamType;
import dev.cel.common.types.TypeType;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.cel.internal.language.value.TypeValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.ArrayList;
import java.util.List;

/**
 * The types in signatures: CEL's own names with {@code timestamp}, {@code duration} and {@code
 * null} for short; {@code list<T>}, {@code map<K, V>}, {@code optional<T>} and {@code type<T>}; a
 * capital letter for a type parameter; {@code object<Name>} for an object type of a {@link
 * Library}; and any other name for an {@link OpaqueValue}. A parameter of type {@code regex} is a
 * string that {@link Call#regex} reads.
 */
public final class Types {
  private Types() {}

  public static CelType parse(String type) {
    int bracket = type.indexOf('<');
    if (bracket < 0) {
      return simple(type);
    }
    List<String> inner = split(type.substring(bracket + 1, type.length() - 1));
    return switch (type.substring(0, bracket)) {
      case "list" -> ListType.create(parse(inner.get(0)));
      case "map" -> MapType.create(parse(inner.get(0)), parse(inner.get(1)));
      case "optional" -> OptionalType.create(parse(inner.get(0)));
      case "type" -> TypeType.create(parse(inner.get(0)));
      case "object" -> StructTypeReference.create(inner.get(0));
      default -> throw new IllegalArgumentException("not a type: " + type);
    };
  }

  private static CelType simple(String type) {
    return switch (type) {
      case "dyn" -> SimpleType.DYN;
      case "bool" -> SimpleType.BOOL;
      case "int" -> SimpleType.INT;
      case "uint" -> SimpleType.UINT;
      case "double" -> SimpleType.DOUBLE;
      case "string" -> SimpleType.STRING;
      case "bytes" -> SimpleType.BYTES;
      case "timestamp" -> SimpleType.TIMESTAMP;
      case "duration" -> SimpleType.DURATION;
      case "null" -> SimpleType.NULL_TYPE;
      default -> type.length() == 1 ? TypeParamType.create(type) : OpaqueType.create(type);
    };
  }

  /** Splits at the commas outside angle brackets. */
  static List<String> split(String types) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < types.length(); i++) {
      char c = types.charAt(i);
      depth += c == '<' ? 1 : c == '>' ? -1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(types.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (!types.isBlank()) {
      parts.add(types.substring(start).strip());
    }
    return parts;
  }

  /** Returns whether a value has a type. As in cel-go, the first element speaks for a list. */
  public static boolean accepts(CelType type, Object value) {
    return switch (type.kind()) {
      case DYN, ANY, TYPE_PARAM -> true;
      case STRING -> value instanceof String;
      case INT -> value instanceof Long;
      case LIST ->
          value instanceof ListValue list
              && (list.isEmpty() || accepts(((ListType) type).elemType(), list.get(0)));
      case MAP -> value instanceof MapValue;
      case TYPE -> value instanceof TypeValue;
      default -> !(value instanceof Pattern) && type.name().equals(Values.typeName(value));
    };
  }
}
