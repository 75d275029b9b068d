package dev.pratique.testkit.internal.suite;

import dev.pratique.Position;

/**
 * How one test came out.
 *
 * @param reason one line
 * @param details a diff or an explanation, each section after a blank line
 * @param message the rule's own message
 */
public record Finding(Label label, Kind kind, String reason, String details, String message) {
  /** What was tested, and where that is written. */
  public record Label(
      Position position, String policy, String rule, String resource, String expected) {
    public Finding met(String message) {
      return new Finding(this, Kind.MET, "Ok", "", message);
    }

    public Finding unmet(String reason, String details) {
      return new Finding(this, Kind.UNMET, reason, details, "");
    }

    Finding unchecked(String reason, String details) {
      return new Finding(this, Kind.UNCHECKED, reason, details, "");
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
  public static Finding broken(Position position, String reason, String details) {
    return new Label(position, "", "", "", "").unmet(reason, details);
  }

  public Finding withNote(String note) {
    return new Finding(label, kind, reason + "; " + note, details, message);
  }

  Finding withMessage(String text) {
    return new Finding(label, kind, reason, details, text);
  }
}
