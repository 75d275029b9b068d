package dev.pratique.offline.internal.suite;

import dev.pratique.Position;

/**
 * How one test came out.
 *
 * @param reason one line
 * @param details a diff or an explanation, each section after a blank line
 * @param message the rule's own message
 */
public record Assessment(Label label, Kind kind, String reason, String details, String message) {
  /** What was tested, and where that is written. */
  public record Label(
      Position position, String policy, String rule, String resource, String expected) {
    public Assessment met(String message) {
      return new Assessment(this, Kind.MET, "Ok", "", message);
    }

    public Assessment unmet(String reason, String details) {
      return new Assessment(this, Kind.UNMET, reason, details, "");
    }

    Assessment unchecked(String reason, String details) {
      return new Assessment(this, Kind.UNCHECKED, reason, details, "");
    }
  }

  /** Whether the expectation held. */
  public enum Kind {
    MET,
    UNMET,
    /** There was nothing to hold it against. */
    UNCHECKED
  }

  /** Returns the failure of a whole file or folder. */
  public static Assessment broken(Position position, String reason, String details) {
    return new Label(position, "", "", "", "").unmet(reason, details);
  }

  public Assessment withNote(String note) {
    return new Assessment(label, kind, reason + "; " + note, details, message);
  }

  Assessment withMessage(String text) {
    return new Assessment(label, kind, reason, details, text);
  }
}
