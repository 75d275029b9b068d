package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.value.json.AuthoredText;
import java.util.BitSet;

/**
 * Decides how the value of a nested variable may enter the expression around it.
 *
 * <p>Between quotes it is data, whatever it holds. Elsewhere it becomes syntax, which is left to
 * {@link AuthoredText}: any other value can only be a number, a literal, or the rest of a path that
 * the policy began.
 */
final class Splices {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher WORD =
      DIGIT
          .or(CharMatcher.inRange('a', 'z'))
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.is('_'));

  private Splices() {}

  /** Returns which variables of an expression stand outside quotes. */
  static BitSet unquoted(QuerySyntax expression) {
    BitSet unquoted = new BitSet();
    char quote = 0;
    for (int i = 0; i < expression.variables().size(); i++) {
      String piece = expression.pieces().get(i);
      for (int at = 0; at < piece.length(); at++) {
        char c = piece.charAt(at);
        if (quote == 0) {
          quote = c == '\'' || c == '"' || c == '`' ? c : 0;
        } else if (c == '\\' && (quote != '\'' || piece.startsWith("'", at + 1))) {
          at++;
        } else if (c == quote) {
          quote = 0;
        }
      }
      unquoted.set(i, quote == 0);
    }
    return unquoted;
  }

  /**
   * Returns whether a value can stand outside quotes.
   *
   * @param before the policy's own text directly before it
   */
  static boolean isHarmless(JsonNode value, String text, String before) {
    if (text.indexOf(Expression.HOLE) >= 0) {
      return false;
    }
    if (value instanceof AuthoredText || value.isNumber() || value.isBoolean() || value.isNull()) {
      return true;
    }
    if (value.isContainerNode()) {
      // Written as JSON, its strings would be read as the names of variables.
      return text.indexOf('"') < 0;
    }
    boolean continuesPath =
        before.stripTrailing().endsWith(".")
            || (!before.isEmpty() && WORD.matches(before.charAt(before.length() - 1)));
    return continuesPath
        ? WORD.or(CharMatcher.is('.')).matchesAllOf(text)
        : !text.isEmpty() && DIGIT.or(CharMatcher.is('-')).matchesAllOf(text);
  }

  static boolean isName(String text) {
    return !text.isEmpty() && !DIGIT.matches(text.charAt(0)) && WORD.matchesAllOf(text);
  }
}
