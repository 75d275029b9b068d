package dev.pratique.cel.internal.library.authz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.function.Types;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;

/** Writes a response in protobuf's JSON form, checking what the compiler could not. */
final class MessageWriter {
  private static final CharMatcher BREAKS_HEADER =
      CharMatcher.javaIsoControl().and(CharMatcher.ascii()).and(CharMatcher.isNot('\t'));

  private MessageWriter() {}

  static JsonNode write(String type, Object value, Budget budget) {
    JsonNode json = field(MessageTypes.object(type), value, budget);
    Growth.charge(json, 0, budget);
    return json;
  }

  private static JsonNode field(String type, Object value, Budget budget) {
    budget.spend(1);
    if (!Types.accepts(Types.parse(type), value)) {
      throw new CelException(
          "a response holds a " + Values.typeName(value) + " in place of " + type);
    }
    String element = MessageTypes.inside("list<", type);
    if (element != null) {
      ArrayNode array = Json.array();
      ((ListValue) value).forEach(item -> array.add(field(element, item, budget)));
      return array;
    }
    return MessageTypes.messageIn(type) == null
        ? Values.toJson(value, budget)
        : message((MapValue) value, budget);
  }

  private static JsonNode message(MapValue message, Budget budget) {
    ObjectNode json = Json.object();
    MessageTypes.fieldsOf(message.typeName())
        .forEach(
            (name, type) -> {
              Object value = message.keys().contains(name) ? message.get(name) : Values.NULL;
              if (!value.equals(Values.NULL)) {
                json.set(
                    CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name),
                    field(type, value, budget));
              }
            });
    if (message.typeName().equals(MessageTypes.HEADER)) {
      String text = json.path("key").asText() + json.path("value").asText();
      budget.spend(text.length() / 16);
      if (BREAKS_HEADER.matchesAnyOf(text)) {
        throw new CelException("a header cannot hold a line break or another control character");
      }
    }
    return json;
  }
}
