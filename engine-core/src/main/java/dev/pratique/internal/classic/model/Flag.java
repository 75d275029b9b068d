package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;

/** A boolean with its default applied, and the field that states it or would. */
public record Flag(boolean isOn, Field source) {
  static Flag read(Field field, boolean byDefault) {
    return new Flag(field.booleanOr(byDefault), field);
  }

  public boolean isStated() {
    return source.isPresent();
  }

  /** Returns this flag if it is stated, and else the one that it inherits from. */
  Flag or(Flag inherited) {
    return isStated() ? this : inherited;
  }
}
