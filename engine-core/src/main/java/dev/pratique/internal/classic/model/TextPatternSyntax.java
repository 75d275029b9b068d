package dev.pratique.internal.classic.model;

import dev.pratique.internal.value.go.GoNumbers;
import java.util.ArrayList;
import java.util.List;

/**
 * A text in a pattern, such as {@code >=1Gi & <4Gi | 0} or {@code !*:latest}, taken apart. A value
 * matches if it equals the whole text, or if all the terms of one alternative hold.
 */
public record TextPatternSyntax(List<List<Term>> alternatives) {

  /** One operand with its sign, or a range. */
  public sealed interface Term {
    static Term parse(String written) {
      String text = written.strip();
      int dash = rangeSeparator(text, "-");
      if (dash > 0) {
        return new Range(text.substring(0, dash), text.substring(dash + 1), true);
      }
      int bang = rangeSeparator(text, "!-");
      if (bang > 0) {
        return new Range(text.substring(0, bang), text.substring(bang + 2), false);
      }
      for (Sign sign : Sign.values()) {
        if (text.length() > 1 && text.startsWith(sign.spelling)) {
          return new Compare(sign, text.substring(sign.spelling.length()).strip());
        }
      }
      return new Compare(Sign.EQUAL, text);
    }
  }

  /** Compares as durations if both sides are, or else as quantities, or else with a wildcard. */
  public record Compare(Sign sign, String operand) implements Term {}

  /** {@code low-high}, with both ends, or {@code low!-high} for what lies outside that. */
  public record Range(String low, String high, boolean inside) implements Term {}

  /** The operator of a term. Longer spellings come before their prefixes. */
  public enum Sign {
    AT_LEAST(">="),
    AT_MOST("<="),
    MORE(">"),
    LESS("<"),
    NOT("!"),
    EQUAL("");

    private final String spelling;

    Sign(String spelling) {
      this.spelling = spelling;
    }

    /**
     * Returns whether it holds for a value that compares with the operand as {@code order} says.
     */
    public boolean holds(int order) {
      return switch (this) {
        case AT_LEAST -> order >= 0;
        case AT_MOST -> order <= 0;
        case MORE -> order > 0;
        case LESS -> order < 0;
        case NOT -> order != 0;
        case EQUAL -> order == 0;
      };
    }
  }

  public static TextPatternSyntax parse(String text) {
    if (text.indexOf('|') < 0 && text.indexOf('&') < 0) {
      return new TextPatternSyntax(List.of(List.of(Term.parse(text))));
    }
    List<List<Term>> alternatives = new ArrayList<>(1);
    for (String choice : text.split("\\|", -1)) {
      List<Term> terms = new ArrayList<>(1);
      for (String term : choice.split("&", -1)) {
        terms.add(Term.parse(term));
      }
      alternatives.add(List.copyOf(terms));
    }
    return new TextPatternSyntax(List.copyOf(alternatives));
  }

  /** Returns whether a text is a range such as {@code 1-10} or {@code 128Mi-1Gi}. */
  public static boolean isRange(String text) {
    return rangeSeparator(text, "-") > 0;
  }

  /** Returns where the separator stands between two endpoints, or -1 for any other text. */
  private static int rangeSeparator(String text, String separator) {
    int at = endOfEndpoint(text, 0);
    return text.startsWith(separator, at)
            && endOfEndpoint(text, at + separator.length()) == text.length()
        ? at
        : -1;
  }

  /** Returns the end of a signed decimal number with a unit, or -1 if none starts here. */
  private static int endOfEndpoint(String text, int start) {
    int digits = text.startsWith("-", start) || text.startsWith("+", start) ? start + 1 : start;
    int end = GoNumbers.endOfDigits(text, digits);
    if (end == digits) {
      return -1;
    }
    if (text.startsWith(".", end) && GoNumbers.endOfDigits(text, end + 1) > end + 1) {
      end = GoNumbers.endOfDigits(text, end + 1);
    }
    while (end < text.length() && text.charAt(end) < 128 && Character.isLetter(text.charAt(end))) {
      end++;
    }
    return end;
  }
}
