package dev.pratique.internal.rule;

import dev.pratique.Action;
import dev.pratique.internal.request.Subject;

/** Says what a failure of a rule does to a request. Immutable. */
@FunctionalInterface
public interface ActionSelector {
  Action select(Subject subject);
}
