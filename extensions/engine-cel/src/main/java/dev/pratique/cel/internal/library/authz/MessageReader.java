package dev.pratique.cel.internal.library.authz;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.UnsignedLong;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Rfc3339;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Growth;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON into a {@link Message}. Case and underscores in a key do not matter, which covers both
 * of protobuf's spellings and Go's decoder. Two keys for one field are refused, since the policy
 * and the server behind it might each pick another.
 */
final class MessageReader {
  private static final List<String> SOCKET_PROTOCOLS = List.of("TCP", "UDP");

  private final boolean skipsUnknownFields;
  private final Budget budget;

  MessageReader(boolean skipsUnknownFields, Budget budget) {
    this.skipsUnknownFields = skipsUnknownFields;
    this.budget = budget;
  }

  Message read(String type, JsonNode json, String path) {
    return read(type, MessageTypes.fieldsOf(type), json, path);
  }

  Message read(String type, Map<String, String> fieldTypes, JsonNode json, String path) {
    require(json.isObject(), path, "an object");
    Map<String, String> names = new HashMap<>();
    fieldTypes.keySet().forEach(name -> names.put(fold(name), name));
    Set<String> seen = new HashSet<>();
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      budget.spend(1 + entry.getKey().length() / 16);
      String place = path + "." + entry.getKey();
      String name = names.get(fold(entry.getKey()));
      if (name == null) {
        if (!skipsUnknownFields) {
          throw new CelException("`" + place + "` is not a field of " + type);
        }
      } else if (!seen.add(name)) {
        throw new CelException("`" + place + "` is given twice, in different spellings");
      } else if (!entry.getValue().isNull()) {
        fields.put(name, value(requireNonNull(fieldTypes.get(name)), entry.getValue(), place));
      }
    }
    return new Message(type, fields);
  }

  // Going through upper case also joins the long s to s, as Go does.
  private static String fold(String key) {
    return key.replace("_", "").toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  private Object value(String type, JsonNode json, String path) {
    budget.spend(1);
    budget.grow(Growth.BYTES_PER_VALUE);
    String message = MessageTypes.messageIn(type);
    if (message != null) {
      return read(message, json, path);
    }
    String element = MessageTypes.inside("list<", type);
    if (element != null) {
      require(json.isArray(), path, "a list");
      List<Object> elements = new ArrayList<>();
      json.forEach(item -> elements.add(value(element, item, path)));
      return ListValue.copyOf(elements);
    }
    String entryType = MessageTypes.inside("map<string, ", type);
    if (entryType != null) {
      require(json.isObject(), path, "an object");
      Map<String, Object> entries = new LinkedHashMap<>();
      for (Map.Entry<String, JsonNode> entry : json.properties()) {
        entries.put(
            entry.getKey(), value(entryType, entry.getValue(), path + "." + entry.getKey()));
      }
      return MapValue.wrap(entries);
    }
    Object scalar = scalar(type, json);
    if (scalar == null) {
      throw mismatch(path, type.equals("bytes") ? "base64" : "of type " + type);
    }
    return scalar;
  }

  private @Nullable Object scalar(String type, JsonNode json) {
    String text = json.textValue();
    return switch (type) {
      case "string" -> text;
      case "bool" -> json.isBoolean() ? json.booleanValue() : null;
      case "int" -> integer(json);
      case "uint" -> {
        Long number = integer(json);
        yield number == null || number < 0 ? null : UnsignedLong.valueOf(number);
      }
      case "bytes" -> text == null ? null : bytes(text);
      case "timestamp" -> text == null ? null : Rfc3339.parse(text);
      default -> Values.withDoubles(json, budget);
    };
  }

  // Protobuf writes a 64-bit number as text, and an enum by its name.
  private static @Nullable Long integer(JsonNode json) {
    if (!json.isTextual()) {
      return json.canConvertToExactIntegral() && json.canConvertToLong() ? json.longValue() : null;
    }
    int protocol = SOCKET_PROTOCOLS.indexOf(json.textValue());
    return protocol >= 0 ? Long.valueOf(protocol) : GoNumbers.parseLong(json.textValue());
  }

  private @Nullable CelByteString bytes(String base64) {
    budget.grow(base64.length());
    try {
      return CelByteString.of(
          Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/')));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static void require(boolean holds, String path, String wanted) {
    if (!holds) {
      throw mismatch(path, wanted);
    }
  }

  private static CelException mismatch(String path, String wanted) {
    return new CelException("`" + path + "` has to be " + wanted);
  }
}
