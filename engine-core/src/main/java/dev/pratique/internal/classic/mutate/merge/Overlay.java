package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.EvaluationException;
import org.jspecify.annotations.Nullable;

/** A part of a strategic merge patch, compiled. Immutable. */
interface Overlay {
  /**
   * Settles anchors and variables.
   *
   * @param current what the resource has at this place; null if nothing
   */
  Edit resolve(@Nullable JsonNode current, Filling filling);

  /** Returns whether there is an anchor here or below. */
  default boolean isAnchored() {
    return false;
  }

  /** Returns whether there is a global anchor here or below. */
  default boolean isGlobal() {
    return false;
  }

  /** A part with neither anchors nor variables. */
  record Fixed(Edit edit) implements Overlay {
    @Override
    public Edit resolve(@Nullable JsonNode current, Filling filling) {
      return edit;
    }
  }

  /** A text with variables, which may stand for a value of any type. */
  record Hole(int number) implements Overlay {
    @Override
    public Edit resolve(@Nullable JsonNode current, Filling filling) {
      return Edit.ofData(filling.value(number), filling.budget());
    }
  }

  /** A key or directive: the text itself, unless it has variables and so a hole. */
  record Word(String text, int hole) {
    static final int NO_HOLE = -1;

    boolean isFixed() {
      return hole == NO_HOLE;
    }

    String in(Filling filling) {
      if (isFixed()) {
        return text;
      }
      JsonNode value = filling.value(hole);
      if (!value.isTextual()) {
        throw new EvaluationException(
            "expected string after substituting variables in key \"" + text + "\"");
      }
      return value.textValue();
    }
  }
}
