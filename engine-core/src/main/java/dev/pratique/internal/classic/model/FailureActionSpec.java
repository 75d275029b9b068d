package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/** What a failure does to a request, and the namespaces in which it does something else. */
public record FailureActionSpec(Field action, Field overrideList, List<ActionOverride> overrides) {

  /** An action for the namespaces that fit both the names and the selector, where given. */
  public record ActionOverride(
      Field source, Field action, TextList namespaces, Optional<SelectorSpec> namespaceSelector) {
    private static ActionOverride read(Field entry) {
      return new ActionOverride(
          entry,
          entry.get("action"),
          new TextList(entry.get("namespaces")),
          Fields.ifPresent(entry.get("namespaceSelector"), SelectorSpec::read));
    }

    public boolean enforces() {
      return isEnforce(action);
    }
  }

  static FailureActionSpec read(Field action, Field overrides) {
    return new FailureActionSpec(action, overrides, Fields.each(overrides, ActionOverride::read));
  }

  /** Returns whether the action is Enforce where no override applies. */
  public boolean enforces() {
    return isEnforce(action);
  }

  /** Returns whether an action says Enforce. The lower-case spelling is deprecated but served. */
  public static boolean isEnforce(Field action) {
    return action.text().equalsIgnoreCase("Enforce");
  }
}
