package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Resolves {@code $(./../path)}, which copies a text from elsewhere in the same document. */
final class RelativeReferences {
  private static final List<String> OPERATORS = List.of(">=", "<=", ">", "<", "!");

  private RelativeReferences() {}

  /** Throws {@link EvaluationException} if a reference leads to no text. */
  static String resolve(String text, Place place, JsonNode document, Limits limits) {
    if (!text.contains("$(")) {
      return text;
    }
    StringBuilder resolved = new StringBuilder();
    int from = 0;
    for (int start = text.indexOf("$("); start >= 0; start = text.indexOf("$(", from)) {
      // A reference runs to the last parenthesis before the next space.
      int space = text.indexOf(' ', Math.min(start + 3, text.length()));
      int stop = space < 0 ? text.length() : space;
      int end = start + text.substring(start, stop).lastIndexOf(')') + 1;
      if (end < start + 4) {
        resolved.append(text, from, stop);
        from = stop;
      } else if (start > 0 && text.charAt(start - 1) == '\\') {
        resolved
            .append(text, from, start - 1)
            .append(text.substring(start, end).replace("\\$(", "$("));
        from = end;
      } else {
        resolved
            .append(text, from, start)
            .append(valueOf(text.substring(start, end), place, document));
        from = end;
      }
      if (resolved.length() > limits.documentSize()) {
        throw new EvaluationException(
            "references give more than " + limits.documentSize() + " bytes (limit: documentSize)");
      }
    }
    return resolved.append(text, from, text.length()).toString();
  }

  private static String valueOf(String reference, Place place, JsonNode document) {
    String body = CharMatcher.anyOf("$()").trimFrom(reference);
    String operator = OPERATORS.stream().filter(body::startsWith).findFirst().orElse("");
    String path = body.substring(operator.length());
    String at = reference + " at path " + place.path();
    if (path.isEmpty()) {
      throw new EvaluationException(
          "failed to resolve " + at + ": expected path, found empty reference");
    }
    JsonNode value = find(path, place, document);
    if (value.isTextual()) {
      return operator + value.textValue();
    }
    if (operator.isEmpty()) {
      throw new EvaluationException(
          Json.isAbsent(value) || value.isContainerNode()
              ? "got nil resolved variable " + at + ": <nil>"
              : "NotResolvedReferenceErr,reference "
                  + reference
                  + " not resolved at path "
                  + place.path());
    }
    if (value.isNumber()) {
      return operator + String.format(Locale.ROOT, "%f", value.doubleValue());
    }
    throw new EvaluationException(
        "failed to resolve "
            + at
            + ": incorrect expression: operator "
            + operator
            + " does not match with value "
            + (value.isBoolean() ? value.asText() : "<nil>"));
  }

  private static JsonNode find(String path, Place place, JsonNode document) {
    List<String> keys = path.startsWith("/") ? new ArrayList<>() : place.keys();
    for (String step : Splitter.on('/').omitEmptyStrings().split(path.replace("\\/", "\0"))) {
      if (step.equals("..")) {
        keys = keys.subList(0, Math.max(0, keys.size() - 1));
      } else if (!step.equals(".")) {
        keys.add(step.replace('\0', '/'));
      }
    }
    JsonNode value = document;
    for (String key : keys) {
      value = child(value, key);
    }
    return value;
  }

  private static JsonNode child(JsonNode parent, String key) {
    if (parent.isArray()) {
      return parent.at(Json.pointer("", key));
    }
    for (Map.Entry<String, JsonNode> field : parent.properties()) {
      if (field.getKey().equals(key) || withoutAnchor(field.getKey()).equals(key)) {
        return field.getValue();
      }
    }
    return MissingNode.getInstance();
  }

  private static String withoutAnchor(String key) {
    int open = key.indexOf('(');
    boolean isAnchor =
        key.endsWith(")") && (open == 0 || (open == 1 && "+<=X^".indexOf(key.charAt(0)) >= 0));
    return isAnchor ? key.substring(open + 1, key.length() - 1) : key;
  }
}
