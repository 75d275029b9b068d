package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Shows how two values differ, field by field. The order of keys does not count; that of lists
 * does.
 */
public final class ResourceDiff {
  private static final int MOST_FIELDS = 50;

  private final StringBuilder text = new StringBuilder();
  private final boolean hidesSecrets;
  private int fields;

  private ResourceDiff(boolean hidesSecrets) {
    this.hidesSecrets = hidesSecrets;
  }

  /**
   * Returns each differing field with a {@code -} and a {@code +} value; empty if there is none.
   */
  public static String between(JsonNode minus, JsonNode plus) {
    return new ResourceDiff(false).of(minus, plus);
  }

  /** As {@link #between}, for resources that may be real: a Secret's values are left out. */
  public static String withoutSecrets(JsonNode minus, JsonNode plus) {
    return new ResourceDiff(isSecret(minus) || isSecret(plus)).of(minus, plus);
  }

  private static boolean isSecret(JsonNode resource) {
    return Json.text(resource, "kind").equals("Secret");
  }

  private String of(JsonNode minus, JsonNode plus) {
    compare("", minus, plus);
    return fields > MOST_FIELDS
        ? text + "and " + (fields - MOST_FIELDS) + " more fields\n"
        : text.toString();
  }

  private void compare(String pointer, JsonNode minus, JsonNode plus) {
    if (minus.isObject() && plus.isObject()) {
      Set<String> keys = new LinkedHashSet<>();
      minus.fieldNames().forEachRemaining(keys::add);
      plus.fieldNames().forEachRemaining(keys::add);
      keys.forEach(key -> compare(Json.pointer(pointer, key), minus.path(key), plus.path(key)));
    } else if (minus.isArray() && plus.isArray()) {
      compareLists(pointer, minus, plus);
    } else if (minus.isMissingNode() != plus.isMissingNode() || !Json.equal(minus, plus)) {
      add(pointer, minus, plus);
    }
  }

  // A common end is set aside, so that one inserted element does not make all later ones differ.
  private void compareLists(String pointer, JsonNode minus, JsonNode plus) {
    int minusEnd = minus.size();
    int plusEnd = plus.size();
    while (minusEnd > 0
        && plusEnd > 0
        && Json.equal(minus.get(minusEnd - 1), plus.get(plusEnd - 1))) {
      minusEnd--;
      plusEnd--;
    }
    JsonNode none = MissingNode.getInstance();
    for (int i = 0; i < Math.max(minusEnd, plusEnd); i++) {
      compare(
          pointer + "/" + i, i < minusEnd ? minus.get(i) : none, i < plusEnd ? plus.get(i) : none);
    }
  }

  private void add(String pointer, JsonNode minus, JsonNode plus) {
    if (++fields <= MOST_FIELDS) {
      text.append(pointer.isEmpty() ? "(the whole value)" : pointer).append('\n');
      value('-', minus);
      value('+', plus);
    }
  }

  private void value(char sign, JsonNode value) {
    if (!value.isMissingNode()) {
      text.append("  ")
          .append(sign)
          .append(' ')
          .append(hidesSecrets ? "<hidden>" : JsonText.write(value))
          .append('\n');
    }
  }
}
