package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What the {@code read} methods of this package share. */
final class Fields {
  private Fields() {}

  static <T> List<T> each(Field list, Function<Field, T> reader) {
    if (list.json().isEmpty()) {
      return List.of();
    }
    List<T> read = new ArrayList<>(list.json().size());
    for (Field element : list.elements()) {
      read.add(reader.apply(element));
    }
    return List.copyOf(read);
  }

  static <T> Optional<T> ifPresent(Field field, Function<Field, T> reader) {
    return field.isPresent() ? Optional.of(reader.apply(field)) : Optional.empty();
  }

  /** Reports every one of these fields that is stated after the first. */
  static void requireAtMostOne(Field owner, List<String> names, String help) {
    String first = null;
    for (String name : names) {
      if (!owner.json().hasNonNull(name) || !isStated(owner.get(name))) {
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
  }

  /** An empty value counts as left out, except where it has a meaning, as {@code deny: {}} has. */
  private static boolean isStated(Field field) {
    return switch (field.key()) {
      case "deny", "pattern", "anyPattern", "patchStrategicMerge", "data", "validate" ->
          field.isPresent();
      default -> field.hasContent();
    };
  }
}
