package dev.pratique.cel.internal.library.authz;

import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.value.Arithmetic;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object with declared fields. One that is not set reads as its type's default, as in protobuf.
 */
final class Message extends MapValue {
  private final String type;
  private final Map<String, Object> fields;

  /** Takes over the map of the fields that are set. */
  Message(String type, Map<String, Object> fields) {
    this.type = type;
    this.fields = fields;
  }

  static Message empty(String type) {
    return new Message(type, Map.of());
  }

  /** Returns the same fields as an object that an expression may have written out as a literal. */
  static Message of(MapValue object) {
    if (object instanceof Message message) {
      return message;
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    object.keys().forEach(key -> fields.put((String) key, object.get(key)));
    return new Message(object.typeName(), fields);
  }

  Message with(String field, Object value) {
    Map<String, Object> changed = new LinkedHashMap<>(fields);
    changed.put(field, value);
    return new Message(type, changed);
  }

  boolean has(String field) {
    return findIfSet(field) != null;
  }

  /** Returns a field, which a literal may have filled with a {@code dyn} of another type. */
  <T> T get(String field, Class<T> wanted) {
    Object value = get(field);
    if (!wanted.isInstance(value)) {
      throw new CelException(
          "the field `" + field + "` of " + type + " cannot hold a " + Values.typeName(value));
    }
    return wanted.cast(value);
  }

  @Override
  public @Nullable Object find(Object key) {
    Object value = fields.get(key);
    String fieldType =
        value == null && key instanceof String name ? MessageTypes.fieldsOf(type).get(name) : null;
    return fieldType == null ? value : defaultOf(fieldType);
  }

  @Override
  public @Nullable Object findIfSet(String field) {
    Object value = fields.get(field);
    boolean isDefault =
        value == null
            || (value instanceof ListValue list && list.isEmpty())
            || (value instanceof MapValue map && map.size() == 0 && map.typeName().equals("map"))
            || value.equals(Values.NULL)
            || value.equals(defaultOf(MessageTypes.fieldsOf(type).getOrDefault(field, "dyn")));
    return isDefault ? null : value;
  }

  private static Object defaultOf(String fieldType) {
    String message = MessageTypes.messageIn(fieldType);
    if (message != null) {
      return empty(message);
    }
    return switch (fieldType) {
      case "string" -> "";
      case "bool" -> false;
      case "int" -> 0L;
      case "uint" -> UnsignedLong.ZERO;
      case "bytes" -> CelByteString.EMPTY;
      case "timestamp" -> Arithmetic.timestamp(0);
      case "dyn" -> Values.NULL;
      default -> fieldType.startsWith("list<") ? ListValue.EMPTY : MapValue.wrap(Map.of());
    };
  }

  @Override
  public int size() {
    return fields.size();
  }

  @Override
  public ListValue keys() {
    return ListValue.copyOf(fields.keySet());
  }

  @Override
  public String typeName() {
    return type;
  }
}
