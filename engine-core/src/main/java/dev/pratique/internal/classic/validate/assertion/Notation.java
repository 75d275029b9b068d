package dev.pratique.internal.classic.validate.assertion;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/**
 * A key or a text of a tree, taken apart: {@code ~index.(expression)->binding}, in which every part
 * but the middle is optional, and the middle may be a field's name or {@code \an escaped one\}.
 *
 * @param index null if it does not iterate; empty if it does, without naming the index
 * @param binding empty if it binds nothing
 */
record Notation(@Nullable String index, String statement, boolean isExpression, String binding) {
  private static final CharMatcher WORD =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.is('_'));

  static Notation parse(String text) {
    String rest = text;
    String index = null;
    int dot = rest.indexOf('.');
    if (rest.startsWith("~") && dot > 0 && WORD.matchesAllOf(rest.substring(1, dot))) {
      index = rest.substring(1, dot);
      rest = rest.substring(dot + 1);
    }
    String binding = "";
    int arrow = rest.lastIndexOf("->");
    if (arrow >= 0 && isWord(rest.substring(arrow + 2).stripLeading())) {
      binding = rest.substring(arrow + 2).stripLeading();
      rest = rest.substring(0, arrow);
    }
    boolean isExpression = isEnclosed(rest, '(', ')');
    if (isExpression || isEnclosed(rest, '\\', '\\')) {
      rest = rest.substring(1, rest.length() - 1);
    }
    // An expression may start with the name of its language, though there is only one.
    int colon = rest.indexOf(':');
    if (isExpression && colon > 0 && isWord(rest.substring(0, colon))) {
      rest = rest.substring(colon + 1);
    }
    return new Notation(index, rest, isExpression, binding);
  }

  private static boolean isWord(String text) {
    return !text.isEmpty() && WORD.matchesAllOf(text);
  }

  private static boolean isEnclosed(String text, char open, char close) {
    return text.length() > 2 && text.charAt(0) == open && text.charAt(text.length() - 1) == close;
  }
}
