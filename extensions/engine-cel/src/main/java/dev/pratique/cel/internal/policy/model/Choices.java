package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Reads a field that holds one of a few words. */
final class Choices {
  private Choices() {}

  /** Returns the word that is written; the first of the choices if none is, or a wrong one. */
  static String read(Field field, String noun, String... choices) {
    String word = field.textOr(choices[0]);
    if (List.of(choices).contains(word)) {
      return word;
    }
    String leading = String.join("`, `", List.of(choices).subList(0, choices.length - 1));
    field.error(
        Code.INVALID_VALUE,
        "`" + word + "` is not " + noun,
        "use `" + leading + "` or `" + choices[choices.length - 1] + "`");
    return choices[0];
  }
}
