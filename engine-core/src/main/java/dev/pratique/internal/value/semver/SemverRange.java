package dev.pratique.internal.value.semver;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of versions, such as {@code >=1.2.0 <2.0.0 || 3.1.x}: a space means "and", and binds more
 * tightly than {@code ||}. Immutable.
 */
public final class SemverRange {
  private record Bound(String operator, Semver version) {
    boolean admits(Semver candidate) {
      int order = candidate.compareTo(version);
      return switch (operator) {
        case ">" -> order > 0;
        case ">=" -> order >= 0;
        case "<" -> order < 0;
        case "<=" -> order <= 0;
        case "!", "!=" -> order != 0;
        default -> order == 0;
      };
    }
  }

  private static final List<String> OPERATORS =
      List.of("", "=", "==", "!", "!=", ">", ">=", "<", "<=");

  private final List<List<Bound>> alternatives;

  private SemverRange(List<List<Bound>> alternatives) {
    this.alternatives = alternatives;
  }

  /** Returns the range, or null if the text is not one. */
  public static @Nullable SemverRange parse(String text) {
    List<List<Bound>> alternatives = new ArrayList<>();
    List<Bound> bounds = new ArrayList<>();
    for (String word : words(text)) {
      if (word.equals("||")) {
        alternatives.add(bounds);
        bounds = new ArrayList<>();
      } else if (!addBounds(word, bounds)) {
        return null;
      }
    }
    alternatives.add(bounds);
    return alternatives.stream().anyMatch(List::isEmpty) ? null : new SemverRange(alternatives);
  }

  public boolean contains(Semver version) {
    return alternatives.stream()
        .anyMatch(bounds -> bounds.stream().allMatch(bound -> bound.admits(version)));
  }

  /** Splits at the spaces that follow no operator. Kyverno overlooks words of one character. */
  private static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    for (int i = 0; i <= text.length(); i++) {
      if (i < text.length() && text.charAt(i) != ' ') {
        word.append(text.charAt(i));
      } else if (i == text.length()
          || word.isEmpty()
          || "<>=".indexOf(word.charAt(word.length() - 1)) < 0) {
        if (word.length() > 1) {
          words.add(word.toString());
        }
        word.setLength(0);
      }
    }
    return words;
  }

  private static boolean addBounds(String word, List<Bound> bounds) {
    int digit = 0;
    while (digit < word.length() && !Character.isDigit(word.charAt(digit))) {
      digit++;
    }
    String operator = word.substring(0, digit);
    String version = word.substring(digit);
    boolean isWildcard = version.endsWith(".x") && version.indexOf('-') < 0;
    Semver first = Semver.parse(isWildcard ? lowest(version) : version);
    if (first == null || !OPERATORS.contains(operator)) {
      return false;
    }
    if (!isWildcard) {
      return bounds.add(new Bound(operator, first));
    }
    // As in Kyverno, 1.x.x ends where 1.0.x does, and the negation of a wildcard admits nothing.
    Semver after =
        version.indexOf('.') == version.lastIndexOf('.')
            ? new Semver(first.major() + 1, 0, 0, List.of())
            : new Semver(first.major(), first.minor() + 1, 0, List.of());
    return bounds.addAll(
        switch (operator) {
          case ">" -> List.of(new Bound(">=", after));
          case "<=" -> List.of(new Bound("<", after));
          case ">=", "<" -> List.of(new Bound(operator, first));
          case "!", "!=" -> List.of(new Bound("<", first), new Bound(">=", after));
          default -> List.of(new Bound(">=", first), new Bound("<", after));
        });
  }

  private static String lowest(String wildcard) {
    String zeroed = wildcard.replace(".x", ".0");
    return zeroed.indexOf('.') == zeroed.lastIndexOf('.') ? zeroed + ".0" : zeroed;
  }
}
