package dev.pratique.cli.report;

/** Keeps text from a manifest from steering a terminal, or from breaking XML. */
public final class Printable {
  private Printable() {}

  /** Returns a text on one line. */
  public static String line(String text) {
    return lines(text).replace('\n', ' ');
  }

  /** Returns a text with no control character but line feeds and tabs. */
  public static String lines(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      char c = characters[i];
      if ((Character.isISOControl(c) && c != '\n' && c != '\t') || c >= '\uFFFE') {
        characters[i] = '\uFFFD';
      }
    }
    return new String(characters);
  }
}
