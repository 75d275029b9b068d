package dev.pratique.internal.document.yaml;

/**
 * Finds a character of a scalar's value in its source. Indentation and folding only add and drop
 * white space, so it is enough to count the other characters, taking each escape for what it gives.
 */
public final class ScalarOffsets {
  private ScalarOffsets() {}

  public static int inSource(String source, int start, String value, int offset) {
    int target = Math.max(0, Math.min(offset, value.length()));
    boolean isVisible = target < value.length() && isVisible(value.charAt(target));
    int remaining = (int) value.chars().limit(target).filter(ScalarOffsets::isVisible).count();
    int index = skipProperties(source, start);
    char style = index < source.length() ? source.charAt(index) : ' ';
    if (style == '|' || style == '>') {
      index = Math.max(index, source.indexOf('\n', index) + 1);
    } else if (style == '"' || style == '\'') {
      index++;
    }
    while (index < source.length() && (remaining > 0 || isVisible)) {
      boolean isEscape =
          style == '"' && source.charAt(index) == '\\' && index + 1 < source.length();
      int length =
          isEscape
              ? escapeLength(source.charAt(index + 1))
              : style == '\'' && source.startsWith("''", index) ? 2 : 1;
      int given =
          isEscape ? visibleIn(source, index, length) : isVisible(source.charAt(index)) ? 1 : 0;
      if (given > remaining) {
        break;
      }
      remaining -= given;
      index += length;
    }
    return Math.min(index, source.length());
  }

  private static int skipProperties(String source, int start) {
    int index = start;
    while (source.startsWith("&", index) || source.startsWith("!", index)) {
      while (index < source.length() && isVisible(source.charAt(index))) {
        index++;
      }
      while (index < source.length() && !isVisible(source.charAt(index))) {
        index++;
      }
    }
    return index;
  }

  private static int escapeLength(char kind) {
    return kind == 'x' ? 4 : kind == 'u' ? 6 : kind == 'U' ? 10 : 2;
  }

  private static int visibleIn(String source, int escape, int length) {
    if (length == 2) {
      return "nt \t\n".indexOf(source.charAt(escape + 1)) >= 0 ? 0 : 1;
    }
    int codePoint = Integer.parseInt(source, escape + 2, escape + length, 16);
    return isVisible(codePoint) ? Character.charCount(codePoint) : 0;
  }

  private static boolean isVisible(int c) {
    return c != ' ' && c != '\n' && c != '\t';
  }
}
