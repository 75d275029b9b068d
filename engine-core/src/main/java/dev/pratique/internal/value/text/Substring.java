package dev.pratique.internal.value.text;

import org.jspecify.annotations.Nullable;

/**
 * A text to look for, in time that grows with the sum of the two lengths. {@link String#indexOf}
 * takes their product at worst, so it is used only for a short text; a longer one is found by the
 * method of Knuth, Morris and Pratt. Immutable.
 */
public final class Substring {
  private static final int SHORT = 16;

  private final String wanted;
  // For each prefix, the length of the longest shorter prefix that it ends with.
  private final int @Nullable [] borders;

  public Substring(String wanted) {
    this.wanted = wanted;
    this.borders = wanted.length() <= SHORT ? null : borders(wanted);
  }

  private static int[] borders(String wanted) {
    int[] borders = new int[wanted.length()];
    for (int i = 1; i < wanted.length(); i++) {
      borders[i] = extend(wanted, borders, borders[i - 1], wanted.charAt(i));
    }
    return borders;
  }

  private static int extend(String wanted, int[] borders, int matched, char next) {
    int length = matched;
    while (length > 0 && wanted.charAt(length) != next) {
      length = borders[length - 1];
    }
    return wanted.charAt(length) == next ? length + 1 : 0;
  }

  /** Returns what {@code text.indexOf(wanted, from)} does. */
  public int indexIn(String text, int from) {
    if (borders == null) {
      return text.indexOf(wanted, from);
    }
    int matched = 0;
    for (int i = Math.max(0, from); i < text.length(); i++) {
      matched = extend(wanted, borders, matched, text.charAt(i));
      if (matched == wanted.length()) {
        return i + 1 - matched;
      }
    }
    return -1;
  }
}
