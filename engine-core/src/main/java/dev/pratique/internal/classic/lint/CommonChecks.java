package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** Checks that several parts of a policy have. */
final class CommonChecks {
  private static final int LONGEST_NAME = 63;

  private CommonChecks() {}

  /** Reports, at its owner, a field that is missing or empty. */
  static void require(Field field, String ownerInWords, String help) {
    if (!field.hasContent()) {
      field
          .parent()
          .error(Code.MISSING_FIELD, ownerInWords + " has no `" + field.key() + "`", help);
    }
  }

  static void requireShortName(Field name) {
    if (name.text().length() > LONGEST_NAME) {
      name.error(
          Code.INVALID_VALUE,
          "the name is longer than " + LONGEST_NAME + " characters",
          "shorten it: it becomes the value of a label");
    }
  }

  /** Reports something that reads the user, in a document that also applies in the background. */
  static void reportNeedOfUser(Field place, String what, FindingReporter severity) {
    severity.report(
        place,
        Code.NEEDS_ADMISSION,
        "`" + what + "` needs a user, and background processing has none",
        "set `spec.background: false`");
  }
}
