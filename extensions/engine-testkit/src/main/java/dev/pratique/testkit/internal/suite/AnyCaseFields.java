package dev.pratique.testkit.internal.suite;

import dev.pratique.internal.syntax.Code;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.syntax.Spelling;
import dev.pratique.testkit.internal.file.StrictFields;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The fields of a map in a test file. Kyverno reads their names in any case, and real suites rely
 * on it.
 */
record AnyCaseFields(Field owner, Map<String, Field> byName) {
  /** Reports each field that is not among the known ones. */
  static AnyCaseFields of(Field owner, List<String> known) {
    Map<String, Field> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : StrictFields.entries(owner)) {
      if (known.stream().noneMatch(field.key()::equalsIgnoreCase)) {
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field here",
            Spelling.help(field.key(), known));
      } else if (byName.put(field.key(), field) != null) {
        field.error(
            Code.CONFLICTING_FIELDS,
            "`" + field.key() + "` is given twice, in different cases",
            "remove one");
      }
    }
    return new AnyCaseFields(owner, byName);
  }

  Field get(String name) {
    return byName.getOrDefault(name, owner.get(name));
  }
}
