package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;

/** The lines and scalars of a document, for {@link BlockParser}. */
final class LineScanner {
  /** The text is not of the plain sort. It may still be right. */
  static final class Unusual extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unusual() {
      super(null, null, false, false);
    }
  }

  static final int END = -1;

  private final byte[] bytes;
  private final boolean lacksLastLineFeed;
  private final Words words;
  private int position;
  private int lineStart;
  private int indent;
  private int blankLines;
  private boolean passedComment;

  LineScanner(byte[] text, Words words) {
    this.lacksLastLineFeed = text.length == 0 || text[text.length - 1] != '\n';
    this.bytes = lacksLastLineFeed ? Arrays.copyOf(text, text.length + 1) : text;
    if (lacksLastLineFeed) {
      bytes[text.length] = '\n';
    }
    this.words = words;
    toContent();
  }

  static void require(boolean isUsual) {
    if (!isUsual) {
      throw new Unusual();
    }
  }

  int position() {
    return position;
  }

  int column() {
    return position - lineStart;
  }

  /** Returns the indentation of the current line, or {@link #END}. */
  int indent() {
    return indent;
  }

  byte peek() {
    return bytes[position];
  }

  /** Returns whether the next character is this sign, with a space or the line's end behind it. */
  boolean isAt(char sign) {
    return bytes[position] == sign && isBlank(bytes[position + 1]);
  }

  boolean isAtLineEnd() {
    return bytes[position] == '\n' || (bytes[position] == '#' && bytes[position - 1] == ' ');
  }

  void rewind(int earlier, int itsColumn) {
    position = earlier;
    lineStart = earlier - itsColumn;
  }

  /** Passes one character and the spaces behind it. */
  void skip() {
    position++;
    skipSpaces();
  }

  /** Passes the rest of a line, and goes to the next content. */
  void endLine() {
    require(isAtLineEnd());
    passedComment = bytes[position] == '#';
    position = lineEnd(position) + 1;
    toContent();
  }

  private void toContent() {
    for (blankLines = 0; position < bytes.length; blankLines++) {
      lineStart = position;
      skipSpaces();
      if (bytes[position] != '\n' && bytes[position] != '#') {
        indent = column();
        return;
      }
      passedComment |= bytes[position] == '#';
      position = lineEnd(position) + 1;
    }
    indent = END;
  }

  /** Reads a quoted scalar, or what a plain one has on this line. */
  JsonNode scalar(boolean isInFlow) {
    byte first = bytes[position];
    if (first == '"' || first == '\'') {
      return quoted(first);
    }
    require((first >= 'a' && first <= 'z') || startsPlain(first, isInFlow));
    int start = position;
    return words.valueOf(bytes, start, passPlain(isInFlow));
  }

  private boolean startsPlain(byte first, boolean isInFlow) {
    return (first == '-' || (!isInFlow && (first == '?' || first == ':')))
        ? !isBlank(bytes[position + 1])
        : "\n?:,[]{}#&*!|>%@`".indexOf(first) < 0;
  }

  /** Returns where the scalar's text ends, and leaves the position at what ended it. */
  private int passPlain(boolean isInFlow) {
    int end = position;
    int index = position;
    for (; ; index++) {
      byte c = bytes[index];
      if (c == '\n' || (c == ':' && isBlank(bytes[index + 1])) || (c == '#' && end < index)) {
        break;
      }
      if (isInFlow && ",[]{}?:".indexOf(c) >= 0) {
        break;
      }
      end = c == ' ' ? end : index + 1;
    }
    position = index;
    return end;
  }

  /** Reads the further lines of a plain scalar, whose first line has been ended. */
  JsonNode continuePlain(int start, int parentIndent) {
    int resume = position;
    position = start;
    StringBuilder text = new StringBuilder(text(start, passPlain(false)));
    position = resume;
    while (indent > parentIndent) {
      require(!passedComment && !isAt(':'));
      text.append(blankLines == 0 ? " " : "\n".repeat(blankLines));
      text.append(text(position, passPlain(false)));
      endLine();
    }
    return Scalars.plain(text.toString());
  }

  private JsonNode quoted(byte quote) {
    StringBuilder text = new StringBuilder();
    int start = ++position;
    while (bytes[position] != quote || (quote == '\'' && bytes[position + 1] == quote)) {
      byte c = bytes[position];
      if (c == '\n') {
        int end = position;
        while (end > start && bytes[end - 1] == ' ') {
          end--;
        }
        text.append(text(start, end));
        foldQuoted(text);
        start = position;
      } else if (c == quote || (c == '\\' && quote == '"')) {
        int escape = (c == quote ? "'" : "\"\\nt").indexOf(bytes[position + 1]);
        require(escape >= 0);
        text.append(text(start, position)).append((c == quote ? "'" : "\"\\\n\t").charAt(escape));
        position += 2;
        start = position;
      } else {
        position++;
      }
    }
    String rest = text(start, position);
    skip();
    return TextNode.valueOf(text.length() == 0 ? rest : text.append(rest).toString());
  }

  private void foldQuoted(StringBuilder text) {
    int lineFeeds = 0;
    for (; bytes[position] == '\n'; lineFeeds++) {
      lineStart = ++position;
      require(position < bytes.length);
      skipSpaces();
    }
    text.append(lineFeeds == 1 ? " " : "\n".repeat(lineFeeds - 1));
  }

  /** Reads a scalar that starts with {@code |} or {@code >}, and goes to the next content. */
  JsonNode blockScalar(int parentIndent) {
    boolean folds = bytes[position] == '>';
    boolean strips = bytes[position + 1] == '-';
    position += strips ? 1 : 0;
    skip();
    require(isAtLineEnd());
    lineStart = position = lineEnd(position) + 1;
    require(position < bytes.length);
    skipSpaces();
    int margin = column();
    require(margin > Math.max(0, parentIndent) && bytes[position] != '\n');
    StringBuilder text = new StringBuilder();
    while (true) {
      boolean isIndented = bytes[position] == ' ';
      int end = lineEnd(position);
      text.append(text(position, end));
      int emptyLines = toBlockLine(end + 1, margin);
      if (position == bytes.length || column() < margin) {
        break;
      }
      boolean joins = folds && !isIndented && bytes[position] != ' ';
      text.append(!joins ? "\n" : emptyLines == 0 ? " " : "").append("\n".repeat(emptyLines));
    }
    require(position < bytes.length || !lacksLastLineFeed);
    position = lineStart;
    toContent();
    return TextNode.valueOf(strips ? text.toString() : text.append('\n').toString());
  }

  private int toBlockLine(int start, int margin) {
    for (int emptyLines = 0; ; emptyLines++, start = position + 1) {
      lineStart = position = start;
      while (position < bytes.length && bytes[position] == ' ' && column() < margin) {
        position++;
      }
      if (position == bytes.length || bytes[position] != '\n') {
        return emptyLines;
      }
    }
  }

  private void skipSpaces() {
    int index = position;
    while (bytes[index] == ' ') {
      index++;
    }
    position = index;
  }

  private int lineEnd(int from) {
    int index = from;
    while (bytes[index] != '\n') {
      index++;
    }
    return index;
  }

  private String text(int start, int end) {
    return new String(bytes, start, end - start, UTF_8);
  }

  private static boolean isBlank(byte c) {
    return c == ' ' || c == '\n';
  }
}
