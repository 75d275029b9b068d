package dev.pratique.internal.document.input;

import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Cuts a text at its {@code ---} and {@code ...} lines without parsing it, as Kubernetes does, so
 * that one broken document cannot hide the next and each can be parsed on any thread. It drops the
 * byte order marks of joined files, and turns every line end into a line feed.
 */
final class DocumentSplitter {
  private static final int MARKER_AND_NEXT = 4;

  private final Reader in;
  private final String file;
  private final DocumentBuffer document;
  private final Consumer<DocumentPart> parts;
  private final char[] buffer = new char[8192];
  private int position;
  private int end;
  private boolean isExhausted;
  private boolean isMalformed;
  private int firstLine = 1;
  private int line = 1;
  private int column;
  private boolean hasContent;
  private boolean isInComment;

  private DocumentSplitter(
      String file, Reader in, DocumentBuffer document, Consumer<DocumentPart> parts) {
    this.in = in;
    this.file = file;
    this.document = document;
    this.parts = parts;
  }

  /** Splits UTF-8, or UTF-16 with a byte order mark. The stream stays open. */
  static void split(String file, InputStream in, Limits limits, Consumer<DocumentPart> parts) {
    split(file, new UnicodeReader(in), limits, true, parts);
  }

  static void split(
      String file, Reader in, Limits limits, boolean unpacksLists, Consumer<DocumentPart> parts) {
    try (DocumentBuffer document = new DocumentBuffer(limits, unpacksLists, parts)) {
      new DocumentSplitter(file, in, document, parts).run();
    } catch (IOException e) {
      parts.accept(Unreadable.file(file, e));
    }
  }

  private void run() throws IOException {
    while (lookAhead()) {
      if (buffer[position] == '\uFEFF') {
        position++;
        continue;
      }
      if (isSeparator()) {
        finishDocument();
        // What follows on this line keeps its column.
        Arrays.fill(buffer, position, position + 3, ' ');
      }
      isInComment = !hasContent && buffer[position] == '%';
      if (!hasContent || !copyOrdinaryLines()) {
        copyLine();
      }
    }
    if (isMalformed) {
      UnreadableException fault =
          UnreadableException.invalid(
              "the text is not valid UTF-8 here, so the rest of the file was not read",
              "save the file as UTF-8; it may be in Latin-1 or Windows-1252");
      parts.accept(new Unreadable(fault.at(0, column).in(file, line)));
    } else {
      finishDocument();
    }
  }

  private boolean isSeparator() {
    char sign = buffer[position];
    return (sign == '-' || sign == '.')
        && end - position >= 3
        && buffer[position + 1] == sign
        && buffer[position + 2] == sign
        && (end - position == 3 || buffer[position + 3] <= ' ' || buffer[position + 3] == '#');
  }

  private void finishDocument() throws IOException {
    if (hasContent) {
      document.handOn(new Origin(file, firstLine, 0));
    }
    document.close();
    hasContent = false;
    firstLine = line;
  }

  /** Copies many lines at once, up to one that needs a look, and returns whether there were any. */
  private boolean copyOrdinaryLines() throws IOException {
    char[] text = buffer;
    int stop = position;
    int lines = 0;
    for (int i = position; i < end - 2 && text[i] != '\r'; i++) {
      if (text[i] == '\n') {
        stop = i + 1;
        lines++;
        char first = text[stop];
        if (first == '\uFEFF' || (first == text[stop + 1] && (first == '-' || first == '.'))) {
          break;
        }
      }
    }
    document.append(text, position, stop);
    position = stop;
    line += lines;
    return lines > 0;
  }

  private void copyLine() throws IOException {
    do {
      int stop = position;
      while (stop < end && buffer[stop] != '\n' && buffer[stop] != '\r') {
        stop++;
      }
      for (int i = position; i < stop && !hasContent && !isInComment; i++) {
        isInComment = buffer[i] == '#';
        hasContent = !isInComment && buffer[i] != ' ' && buffer[i] != '\t';
      }
      if (stop < end) {
        boolean isReturn = buffer[stop] == '\r';
        buffer[stop] = '\n';
        document.append(buffer, position, stop + 1);
        position = stop + 1;
        if (isReturn && lookAhead() && buffer[position] == '\n') {
          position++;
        }
        line++;
        column = 0;
        return;
      }
      document.append(buffer, position, stop);
      column += stop - position;
      position = stop;
    } while (lookAhead());
  }

  private boolean lookAhead() throws IOException {
    while (end - position < MARKER_AND_NEXT && !isExhausted) {
      System.arraycopy(buffer, position, buffer, 0, end - position);
      end -= position;
      position = 0;
      Arrays.fill(buffer, end, buffer.length, '\0');
      try {
        int count = in.read(buffer, end, buffer.length - end);
        isExhausted = count < 0;
        end += Math.max(0, count);
      } catch (CharacterCodingException e) {
        // The reader has written the characters before the fault, but does not say how many.
        while (end < buffer.length && buffer[end] != '\0') {
          end++;
        }
        isExhausted = true;
        isMalformed = true;
      }
    }
    return position < end;
  }
}
