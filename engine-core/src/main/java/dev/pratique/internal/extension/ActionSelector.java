package dev.pratique.internal.extension;

import dev.pratique.Action;
import dev.pratique.internal.extension.request.Subject;

/** Says what a failure of a rule does to a request. Immutable. */
@FunctionalInterface
public interface ActionSelector {
  Action select(Subject subject);
}
