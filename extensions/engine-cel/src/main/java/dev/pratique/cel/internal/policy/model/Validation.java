package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code validations}.
 *
 * @param message empty if none is written
 * @param reason empty if none is written
 */
public record Validation(
    CelText expression, String message, @Nullable CelText messageExpression, String reason) {
  static List<Validation> readAll(Field list, String commonMessage) {
    return list.elements().stream().map(each -> read(each, commonMessage)).toList();
  }

  private static Validation read(Field entry, String commonMessage) {
    String label = CelText.labelOf(entry);
    Field reason = entry.get("reason");
    if (!reason.textOr("Invalid").equals("Invalid")) {
      reason.warning(
          Code.UNSUPPORTED, "`reason` does not change the status of a denial", "remove it");
    }
    return new Validation(
        CelText.read(entry.get("expression"), label),
        entry.get("message").textOr(commonMessage),
        CelText.readOptional(entry.get("messageExpression"), label + "/messageExpression"),
        reason.text());
  }

  Stream<CelText> expressions() {
    return Stream.concat(Stream.of(expression), Stream.ofNullable(messageExpression));
  }
}
