package dev.pratique.internal.extension;

import dev.pratique.Action;
import dev.pratique.internal.extension.request.Subject;

/** Says what a failure of a rule does to a request. Immutable. */
@FunctionalInterface
public interface ActionSelector {
  Action select(Subject subject);

  /** Returns false if it never selects {@link Action#AUDIT}. */
  default boolean mayAudit() {
    return true;
  }

  static ActionSelector always(Action action) {
    return new ActionSelector() {
      @Override
      public Action select(Subject subject) {
        return action;
      }

      @Override
      public boolean mayAudit() {
        return action == Action.AUDIT;
      }
    };
  }
}
