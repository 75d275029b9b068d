package dev.pratique.internal.value.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/**
 * Text that a policy's author chose: written in the policy, or in a ConfigMap that it names
 * outright. Only such text is ever read as variables or as part of an expression. Whatever is
 * computed from it is ordinary text again, so that nothing from a resource can be mixed in.
 */
public final class AuthoredText extends TextNode {
  private static final long serialVersionUID = 1L;

  public AuthoredText(String text) {
    super(text);
  }

  /** Returns a copy of a tree in which every text value is authored. */
  public static JsonNode mark(JsonNode value) {
    if (value.isTextual()) {
      return new AuthoredText(value.textValue());
    }
    if (value.isArray()) {
      ArrayNode marked = Json.array();
      value.forEach(element -> marked.add(mark(element)));
      return marked;
    }
    if (value.isObject()) {
      ObjectNode marked = Json.object();
      value.properties().forEach(field -> marked.set(field.getKey(), mark(field.getValue())));
      return marked;
    }
    return value;
  }

  /** Returns whether any authored text in a tree has the start of a variable. */
  public static boolean holdsVariables(JsonNode value) {
    for (JsonNode child : value) {
      if (holdsVariables(child)) {
        return true;
      }
    }
    return value instanceof AuthoredText && value.textValue().contains("{{");
  }
}
