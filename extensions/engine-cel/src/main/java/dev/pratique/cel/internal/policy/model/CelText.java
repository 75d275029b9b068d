package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An expression as its author wrote it.
 *
 * @param label how an explanation names it, such as {@code validations/0}
 * @param field the text value that holds it
 * @param offset where it starts in that value
 */
public record CelText(String text, String label, Field field, int offset) {
  private static final Pattern WHOLE_REQUEST = Pattern.compile("\\brequest\\b(?!\\.)");

  /** Reads a field that has to hold an expression. */
  static CelText read(Field field, String label) {
    // The schema check has reported a value of the wrong type.
    if (field.text().isBlank() && (field.json().isTextual() || !field.isPresent())) {
      (field.isPresent() ? field : field.parent())
          .error(
              Code.MISSING_FIELD,
              "`" + field.key() + "` holds no expression",
              "write a CEL expression");
    }
    return new CelText(field.text(), label, field, 0);
  }

  static @Nullable CelText readOptional(Field field, String label) {
    return field.hasContent() ? read(field, label) : null;
  }

  /** Returns the label of a list's entry: the list, then the entry's name or else its index. */
  static String labelOf(Field entry) {
    return entry.parent().key() + "/" + entry.get("name").textOr(entry.key());
  }

  public void warningAt(int index, Code code, String message, String help) {
    field.warningAt(offset + index, code, message, help);
  }

  /** Reports an error at an index into {@link #text}. */
  public void errorAt(int index, Code code, String message, String help) {
    field.errorAt(offset + index, code, message, help);
  }

  /**
   * Returns false if the expression certainly does not read this field of {@code request}, under
   * either name.
   */
  public boolean mayRead(String requestField) {
    return text.contains(requestField) || WHOLE_REQUEST.matcher(text).find();
  }
}
