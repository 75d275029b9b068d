package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.HashSet;
import java.util.Set;

/** Reports the entries of a list that share a name. */
final class UniqueNames {
  private UniqueNames() {}

  static void check(Field list, String nameField, String noun) {
    Set<String> seen = new HashSet<>();
    for (Field entry : list.elements()) {
      Field name = entry.get(nameField);
      if (!seen.add(name.text())) {
        name.error(
            Code.DUPLICATE_NAME,
            "there is another " + noun + " named `" + name.text() + "`",
            "rename one of them");
      }
    }
  }
}
