package dev.pratique.offline.report;

import dev.pratique.Incubating;

/** Keeps text from a manifest from steering a terminal, disguising itself or breaking XML. */
@Incubating
public final class Printable {
  private Printable() {}

  /** Returns a text on one line. */
  public static String line(String text) {
    return lines(text).replace('\n', ' ');
  }

  /**
   * Returns a text with no control character but line feeds and tabs, and none that changes the
   * direction of writing.
   */
  public static String lines(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    text.codePoints().forEach(c -> safe.appendCodePoint(isSafe(c) ? c : 0xFFFD));
    return safe.toString();
  }

  private static boolean isSafe(int c) {
    boolean separatesOrRedirects =
        (c >= 0x2028 && c <= 0x202E)
            || (c >= 0x2066 && c <= 0x2069)
            || c == 0x200E
            || c == 0x200F
            || c == 0x061C;
    boolean isNoCharacter = (c >= 0xD800 && c <= 0xDFFF) || c == 0xFFFE || c == 0xFFFF;
    return c == '\n'
        || c == '\t'
        || !(Character.isISOControl(c) || separatesOrRedirects || isNoCharacter);
  }
}
