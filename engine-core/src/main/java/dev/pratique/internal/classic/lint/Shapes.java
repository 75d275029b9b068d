package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/** Checks on which fields a map has. */
final class Shapes {
  private Shapes() {}

  /** Returns whether a field says something. An empty {@code deny} or {@code pattern} does. */
  static boolean isStated(Field field) {
    return switch (field.key()) {
      case "deny", "pattern", "anyPattern", "patchStrategicMerge", "data", "validate" ->
          field.isPresent();
      default -> field.hasContent();
    };
  }

  /** Reports every field after the first that is stated, and returns whether there is any. */
  static boolean atMostOne(Field owner, List<String> names, String help) {
    String first = null;
    for (String name : names) {
      if (Json.isAbsent(owner.json().get(name)) || !isStated(owner.get(name))) {
        continue;
      }
      if (first == null) {
        first = name;
      } else {
        owner
            .get(name)
            .error(
                Code.CONFLICTING_FIELDS,
                "`" + name + "` cannot be used together with `" + first + "`",
                help);
      }
    }
    return first != null;
  }

  static void require(Field owner, String name, String ownerInWords, String help) {
    if (!owner.get(name).hasContent()) {
      owner.error(Code.MISSING_FIELD, ownerInWords + " has no `" + name + "`", help);
    }
  }
}
