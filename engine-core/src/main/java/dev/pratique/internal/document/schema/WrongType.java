package dev.pratique.internal.document.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** Words a value of the wrong type, with the habit of YAML that most likely caused it. */
final class WrongType {
  static final String TEXT = "a text";

  private WrongType() {}

  static void report(Field field, String wanted) {
    field.error(
        Code.WRONG_TYPE,
        nameOf(field) + " has to be " + wanted + ", but is " + describe(field.json()),
        help(field.json(), wanted));
  }

  static String nameOf(Field field) {
    if (field.pointer().isEmpty()) {
      return "the document";
    }
    return field.parent().json().isArray()
        ? "an entry of " + nameOf(field.parent())
        : "`" + field.key() + "`";
  }

  private static String describe(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT -> "a map";
      case ARRAY -> "a list";
      case BOOLEAN -> "the boolean `" + value.asText() + "`";
      case NUMBER -> "the number `" + value.asText() + "`";
      case STRING -> TEXT;
      default -> "empty";
    };
  }

  private static String help(JsonNode value, String wanted) {
    if (value.isNull()) {
      return "fill it in or remove it";
    }
    if (wanted.equals(TEXT)) {
      return switch (value.getNodeType()) {
        case BOOLEAN ->
            "put it in quotes: YAML reads a bare "
                + (value.booleanValue()
                    ? "`y`, `yes`, `on` or `true`"
                    : "`n`, `no`, `off` or `false`")
                + " as a boolean";
        case NUMBER -> "put it in quotes";
        case OBJECT -> "put it in quotes if it holds `: `";
        default -> "give one value";
      };
    }
    return switch (wanted) {
      case "a list" -> "start each entry with `- `";
      case "a map" ->
          value.isArray()
              ? "remove the `- `"
              : "write its fields as `name: value`, indented below it";
      default -> "write it without quotes; a variable cannot stand here";
    };
  }
}
