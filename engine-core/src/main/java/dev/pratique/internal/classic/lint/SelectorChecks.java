package dev.pratique.internal.classic.lint;

import com.google.common.base.CharMatcher;
import dev.pratique.internal.classic.model.SelectorSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** Checks the labels in the {@code selector} of a filter. */
final class SelectorChecks {
  private static final int LONGEST_NAME = 63;
  private static final int LONGEST_PREFIX = 253;
  private static final CharMatcher LOWER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
  private static final CharMatcher ALPHANUMERIC = LOWER.or(CharMatcher.inRange('A', 'Z'));

  private SelectorChecks() {}

  static void check(SelectorSpec selector) {
    if (!selector.matchLabels().hasContent() && selector.matchExpressions().isEmpty()) {
      selector
          .source()
          .error(
              Code.MISSING_FIELD,
              "the selector is empty",
              "add `matchLabels` or `matchExpressions`, or remove it");
    }
    if (selector.hasWildcard()) {
      return;
    }
    for (Field label : selector.matchLabels().entries()) {
      key(label, label.key());
      value(label);
    }
    for (SelectorSpec.Requirement requirement : selector.matchExpressions()) {
      key(requirement.key(), requirement.key().text());
      requirement.values().items().forEach(SelectorChecks::value);
    }
  }

  private static void key(Field place, String key) {
    int slash = key.indexOf('/');
    boolean prefixFits = slash < 0 || isWord(key.substring(0, slash), LOWER, ".-", LONGEST_PREFIX);
    if (!prefixFits || !isWord(key.substring(slash + 1), ALPHANUMERIC, "._-", LONGEST_NAME)) {
      report(place, "`" + key + "` cannot be the key of a label");
    }
  }

  private static void value(Field value) {
    if (!value.text().isEmpty() && !isWord(value.text(), ALPHANUMERIC, "._-", LONGEST_NAME)) {
      report(value, "`" + value.text() + "` cannot be the value of a label");
    }
  }

  private static boolean isWord(String text, CharMatcher ends, String inside, int longest) {
    return !text.isEmpty()
        && text.length() <= longest
        && ends.matches(text.charAt(0))
        && ends.matches(text.charAt(text.length() - 1))
        && ends.or(CharMatcher.anyOf(inside)).matchesAllOf(text);
  }

  private static void report(Field place, String message) {
    place.error(
        Code.INVALID_VALUE,
        message,
        "use up to 63 letters and digits, with `-`, `_` or `.` between them");
  }
}
