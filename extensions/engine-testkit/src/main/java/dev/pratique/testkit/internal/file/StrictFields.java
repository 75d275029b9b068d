package dev.pratique.testkit.internal.file;

import dev.pratique.internal.syntax.Code;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.syntax.Spelling;
import java.util.List;

/**
 * Reads the files around a test, which have no schema, and reports what does not belong in them.
 */
public final class StrictFields {
  private StrictFields() {}

  /** Returns a field that has to be absent, or a map with no other keys than these. */
  public static Field only(Field owner, String... names) {
    List<String> known = List.of(names);
    for (Field field : entries(owner)) {
      if (!known.contains(field.key())) {
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field here",
            Spelling.help(field.key(), known));
      }
    }
    return owner;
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
