package dev.pratique.internal.document.yaml;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML from a string. Its own reader copies what it holds for every 1,024 characters,
 * which takes minutes on a scalar of some megabytes.
 */
final class TextCursor extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final String text;
  private int index;
  private int line;
  private int lineStart;

  TextCursor(String text) {
    super("");
    this.text = text;
  }

  /** Returns whether the next character is a tab that does not indent anything. */
  boolean isAtSeparatingTab() {
    if (peek() != '\t') {
      return false;
    }
    int before = index;
    while (before > lineStart && isBlank(text.charAt(before - 1))) {
      before--;
    }
    int after = blanksAhead();
    return (before > lineStart && text.charAt(before - 1) != '-')
        || peek(after) == '\n'
        || peek(after) == '#'
        || peek(after) == 0;
  }

  int blanksAhead() {
    int count = 0;
    while (isBlank(peek(count))) {
      count++;
    }
    return count;
  }

  private static boolean isBlank(int c) {
    return c == ' ' || c == '\t';
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, getColumn(), NO_SNIPPET, 0);
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int end = Math.min(text.length(), index + length); index < end; ) {
      char c = text.charAt(index++);
      if (c == '\n' || c == '\u0085' || c == '\u2028' || c == '\u2029') {
        line++;
        lineStart = index;
      }
    }
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
  }

  @Override
  public String prefix(int length) {
    return text.substring(index, Math.min(text.length(), index + length));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    index += prefix.length();
    return prefix;
  }

  @Override
  public int getColumn() {
    return index - lineStart;
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }
}
