package dev.pratique.internal.value.wildcard;

import dev.pratique.internal.value.budget.Budget;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text in which {@code *} stands for any run of characters and {@code ?} for exactly one. */
public final class Wildcard {
  private enum Shape {
    LITERAL,
    ANYTHING,
    NOT_EMPTY,
    GENERAL
  }

  private static final int CHARACTERS_PER_STEP = 16;

  private final String pattern;
  private final Shape shape;

  private Wildcard(String pattern) {
    this.pattern = pattern;
    this.shape =
        switch (pattern) {
          case "*" -> Shape.ANYTHING;
          case "?*" -> Shape.NOT_EMPTY;
          default -> isPattern(pattern) ? Shape.GENERAL : Shape.LITERAL;
        };
  }

  public static Wildcard of(String pattern) {
    return new Wildcard(pattern);
  }

  public static List<Wildcard> all(Collection<String> patterns) {
    return patterns.stream().map(Wildcard::of).toList();
  }

  public static boolean isPattern(String text) {
    return text.indexOf('*') >= 0 || text.indexOf('?') >= 0;
  }

  public static boolean anyMatches(List<Wildcard> patterns, String text) {
    for (int i = 0; i < patterns.size(); i++) {
      if (patterns.get(i).matches(text)) {
        return true;
      }
    }
    return false;
  }

  public boolean isLiteral() {
    return shape == Shape.LITERAL;
  }

  public boolean matches(String text) {
    return matches(text, (Budget) null);
  }

  /**
   * Matches, and charges for the characters that it reads. For a pattern that may come from a
   * resource.
   */
  public boolean matches(String text, @Nullable Budget budget) {
    return switch (shape) {
      case LITERAL -> pattern.equals(text);
      case ANYTHING -> true;
      case NOT_EMPTY -> !text.isEmpty();
      case GENERAL -> matches(pattern, text, budget);
    };
  }

  /**
   * Matches a pattern that is only known at run time. Only the last star is ever retried, so the
   * worst case is the product of the two lengths, however many stars there are.
   */
  public static boolean matches(String pattern, String text) {
    return matches(pattern, text, null);
  }

  /**
   * Matches a pattern that is only known at run time, and charges for the characters that it reads.
   */
  public static boolean matches(String pattern, String text, @Nullable Budget budget) {

    int inPattern = 0;
    int inText = 0;
    int afterStar = -1;
    int starEnd = 0;
    int reads = 0;
    while (inText < text.length()) {
      if (++reads == CHARACTERS_PER_STEP && budget != null) {
        reads = 0;
        budget.spend(1);
      }
      int wanted = inPattern < pattern.length() ? pattern.charAt(inPattern) : -1;
      if (wanted == '*') {
        afterStar = ++inPattern;
        if (afterStar == pattern.length()) {
          return true;
        }
        starEnd = inText;
      } else if (wanted == '?') {
        inPattern++;
        inText += Character.charCount(text.codePointAt(inText));
      } else if (wanted == text.charAt(inText)) {
        inPattern++;
        inText++;
      } else if (afterStar >= 0) {

        starEnd += Character.charCount(text.codePointAt(starEnd));
        inPattern = afterStar;
        inText = starEnd;
      } else {
        return false;
      }
    }
    int firstStar = inPattern;
    while (inPattern < pattern.length() && pattern.charAt(inPattern) == '*') {
      inPattern++;
    }
    if (budget != null) {
      budget.spend((inPattern - firstStar) / CHARACTERS_PER_STEP);
    }
    return inPattern == pattern.length();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
