package dev.pratique.internal.document.yaml;

import dev.pratique.internal.document.UnreadableException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner. Its own reader copies what it holds for every 1,024 characters, which
 * takes minutes on a scalar of some megabytes; this one grows its window geometrically.
 */
final class TextCursor extends StreamReader {
  private static final int[] NO_SNIPPET = {};
  private static final int CHUNK = 1 << 13;
  private static final int LONG_WINDOW = 1 << 22;

  private final Reader in;
  private final boolean mayHaveTabs;
  private char[] window;
  private int length;
  private int position;
  private int dropped;
  private int line;
  private int lineStart;
  private char first;

  /** Takes the column at which the text starts, if it was cut out of a longer one. */
  TextCursor(String text, int firstColumn) {
    this(
        new StringReader(text),
        firstColumn,
        Math.min(text.length() + 1, CHUNK),
        text.indexOf('\t') >= 0);
  }

  TextCursor(Reader in, int firstColumn) {
    this(in, firstColumn, CHUNK, true);
  }

  private TextCursor(Reader in, int firstColumn, int size, boolean mayHaveTabs) {
    super("");
    this.in = in;
    this.window = new char[size];
    this.lineStart = -firstColumn;
    this.mayHaveTabs = mayHaveTabs;
  }

  boolean mayHaveTabs() {
    return mayHaveTabs;
  }

  /** Returns whether the text is all in brackets, as JSON is, so that indentation means nothing. */
  boolean startsWithBracket() {
    return first == '{' || first == '[';
  }

  /** Returns whether only blanks, or a list's dash, lie between the line's start and here. */
  boolean isInIndentation() {
    int before = position;
    int start = Math.max(0, lineStart - dropped);
    while (before > start && isBlank(window[before - 1])) {
      before--;
    }
    return before == start || window[before - 1] == '-';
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
    return new Mark("", getIndex(), line, getColumn(), NO_SNIPPET, 0);
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int count) {
    for (int i = 0; i < count && (position < length || fill(0)); i++) {
      char c = window[position++];
      if (c == '\n'
          || c == '\u0085'
          || c == '\u2028'
          || c == '\u2029'
          || (c == '\r' && peek() != '\n')) {
        line++;
        lineStart = getIndex();
      }
    }
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return position + ahead < length || fill(ahead) ? window[position + ahead] : 0;
  }

  @Override
  public String prefix(int count) {
    int available = position + count <= length || fill(count - 1) ? count : length - position;
    return new String(window, position, available);
  }

  @Override
  public String prefixForward(int count) {
    String prefix = prefix(count);
    position += prefix.length();
    return prefix;
  }

  @Override
  public int getColumn() {
    return getIndex() - lineStart;
  }

  @Override
  public int getIndex() {
    return dropped + position;
  }

  @Override
  public int getLine() {
    return line;
  }

  /** Reads until the window reaches this far ahead, and returns whether the text does. */
  private boolean fill(int ahead) {
    try {
      while (position + ahead >= length) {
        if (length == window.length) {
          makeRoom();
        }
        int count = in.read(window, length, Math.min(CHUNK, window.length - length));
        if (count < 0) {
          return false;
        }
        length += count;
        for (int i = length - count; i < length && first <= ' '; i++) {
          first = window[i];
        }
        requirePrintable(length - count);
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // Some of what was read stays, for isInIndentation.
  private void makeRoom() {
    int from = Math.max(0, position - CHUNK / 8);
    char[] old = window;
    // A long window grows in smaller steps, since the old one and the new one are held at once.
    int growth = old.length < LONG_WINDOW ? old.length : old.length / 8;
    window = length - from > old.length / 2 ? new char[old.length + growth] : old;
    System.arraycopy(old, from, window, 0, length - from);
    dropped += from;
    position -= from;
    length -= from;
  }

  private void requirePrintable(int from) {
    for (int i = from; i < length; i++) {
      char c = window[i];
      if ((c < ' ' || c > '~') && !isPrintable(c) && !Character.isSurrogate(c)) {
        forward(i - position);
        throw UnreadableException.invalid(
                "the text holds the control character U+"
                    + HexFormat.of().withUpperCase().toHexDigits(c),
                c == 0
                    ? "save the file as UTF-8; it may be UTF-32, or UTF-16 without a byte order mark"
                    : "remove it, or write it as an escape in double quotes; is this a text file?")
            .at(line, getColumn());
      }
    }
  }
}
