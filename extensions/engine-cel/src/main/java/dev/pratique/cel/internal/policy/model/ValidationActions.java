package dev.pratique.cel.internal.policy.model;

import dev.pratique.Action;
import dev.pratique.internal.document.Field;
import java.util.List;

/** The {@code validationActions} of a policy or binding; {@code Deny} if none is written. */
public record ValidationActions(List<String> names) {
  static ValidationActions read(Field list) {
    return new ValidationActions(list.hasContent() ? list.texts() : List.of("Deny"));
  }

  public Action strictest() {
    if (names.contains("Deny") || names.isEmpty()) {
      return Action.ENFORCE;
    }
    return names.contains("Warn") ? Action.WARN : Action.AUDIT;
  }
}
