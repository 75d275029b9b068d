package dev.pratique.offline.internal.file;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/**
 * Reads the files around a test, which have no schema, and reports what does not belong in them.
 */
public final class StrictFields {
  private StrictFields() {}

  /**
   * Checks a field that has to be absent, or a map with no other keys than these, and returns it
   * with the keys spelt so. Kyverno reads them in any case, and real files rely on it.
   */
  public static Field only(Field owner, String... names) {
    return only(owner, List.of(names));
  }

  public static Field only(Field owner, List<String> known) {
    ObjectNode spelt = Json.object();
    for (Field field : entries(owner)) {
      String name = known.stream().filter(field.key()::equalsIgnoreCase).findFirst().orElse(null);
      if (name == null) {
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field here",
            Spelling.help(field.key(), known));
      } else if (spelt.replace(name, field.json()) != null) {
        field.error(
            Code.CONFLICTING_FIELDS,
            "`" + name + "` is given twice, in different cases",
            "remove one");
      }
    }
    return owner.json().isObject() ? owner.rewritten(spelt) : owner;
  }

  public static List<Field> entries(Field map) {
    expect(map, map.json().isObject(), "a map", "write its fields as `name: value`");
    return map.entries();
  }

  public static List<Field> elements(Field list) {
    expect(list, list.json().isArray(), "a list", "start each entry with `- `");
    return list.elements();
  }

  public static String text(Field field) {
    expect(
        field,
        field.json().isTextual(),
        "a text",
        "put it in quotes: YAML reads a bare `no` or `1.0` as something else");
    return field.text();
  }

  public static boolean flag(Field field) {
    expect(field, field.json().isBoolean(), "`true` or `false`", "write it without quotes");
    return field.booleanOr(false);
  }

  public static String requiredText(Field owner, String name) {
    if (!owner.get(name).hasContent()) {
      owner.error(Code.MISSING_FIELD, "this entry has no `" + name + "`", "add `" + name + "`");
    }
    return text(owner.get(name));
  }

  public static List<String> texts(Field list) {
    return elements(list).stream().map(StrictFields::text).toList();
  }

  private static void expect(Field field, boolean fits, String wanted, String help) {
    if (field.isPresent() && !fits) {
      String name =
          field.key().isEmpty()
              ? "the document"
              : field.parent().json().isArray() ? "this entry" : "`" + field.key() + "`";
      field.error(Code.WRONG_TYPE, name + " has to be " + wanted, help);
    }
  }
}
