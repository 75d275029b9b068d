package dev.pratique.internal.document.yaml;

import dev.pratique.Limits;
import dev.pratique.Manifests;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * Cuts a stream of UTF-8 into documents without parsing them, so that one broken document cannot
 * hide the next and each can be parsed on any thread. It cuts at {@code ---} and {@code ...} lines,
 * as Kubernetes does, between JSON objects, and between the items of a long list. It drops byte
 * order marks and turns every line end into a line feed.
 */
final class DocumentSplitter {
  private static final int BUFFER_SIZE = 1 << 16;
  private static final int LOOKAHEAD = 256;

  private final InputStream in;

  private final DocumentBuffer document;
  private byte[] buffer = new byte[4 * LOOKAHEAD];
  private int position;
  private int end;
  private boolean isExhausted;
  private int line = 1;
  private JsonNesting json = new JsonNesting();
  private boolean hasContent;
  private boolean isJson;
  private int itemIndent = -1;

  DocumentSplitter(
      String file, InputStream in, Limits limits, boolean cutsLists, Consumer<Manifests> parts) {
    this.in = in;

    this.document = new DocumentBuffer(file, limits, cutsLists, parts);
  }

  void run() throws IOException {
    while (lookAhead()) {
      if (startsWith("\u00ef\u00bb\u00bf")) {
        position += 3;
        continue;
      }
      if (buffer[position] <= '.' && buffer[position] >= '-' && isSeparator()) {
        separate();
      } else {
        inspectLine();
        copyLine();
      }
    }
    document.finish(hasContent, line);
  }

  private boolean isSeparator() {
    int next = at(position + 3);
    return (startsWith("---") || startsWith("...")) && (next <= ' ' || next == '#');
  }

  private void separate() throws IOException {
    int next = at(skipBlanks(position + 3));
    startDocument();
    if (next == '\n' || next == '\r' || next == '#') {
      copyLine();
      document.finish(false, line);
    } else {
      hasContent = true;
      copyLine();
    }
  }

  private void startDocument() {
    document.finish(hasContent, line);
    hasContent = false;
    isJson = false;
    itemIndent = -1;
  }

  private void inspectLine() {
    if (hasContent && (isJson || (!document.isInList() && buffer[position] != 'i'))) {
      return;
    }
    int start = skipBlanks(position);
    int first = at(start);
    if (first == '\n' || first == '\r' || first == '#' || (first == '%' && start == position)) {
      return;
    }
    int indent = start - position;
    if (!hasContent) {
      hasContent = true;
      isJson = first == '{';
      json = new JsonNesting();
    }
    if (document.isInList()) {
      inspectItem(indent, first == '-' && at(start + 1) <= ' ');
    } else if (startsWith("items:") && at(skipBlanks(position + 6)) < ' ') {
      document.enterList();
      itemIndent = -1;
    }
  }

  private void inspectItem(int indent, boolean isItem) {
    if (itemIndent < 0 && isItem) {
      itemIndent = indent;
      document.markFirstItem(line);
    } else if (isItem && indent == itemIndent) {
      document.offerCut("", line);
    } else if (itemIndent < 0 || indent <= itemIndent) {
      document.leaveList();
    }
  }

  private void copyLine() throws IOException {
    do {
      int stop = position;
      while (stop < end && buffer[stop] != '\n' && buffer[stop] != '\r') {
        stop++;
      }
      if (isJson) {
        cutJson(stop);
      }
      document.append(buffer, position, stop);
      position = stop;
      if (stop < end) {
        if (buffer[position++] == '\r' && lookAhead() && buffer[position] == '\n') {
          position++;
        }
        document.endLine();
        line++;
        return;
      }
    } while (lookAhead());
  }

  private void cutJson(int stop) {
    for (int i = position; i < stop && isJson; i++) {
      JsonNesting.Boundary boundary = json.accept(buffer[i]);
      if (boundary != JsonNesting.Boundary.NONE) {
        document.append(buffer, position, i);
        position = i;
        switch (boundary) {
          case DOCUMENT -> document.finish(true, line);
          case FIRST_ITEM -> document.markFirstItem(line);
          case ITEM -> position += document.offerCut("]}", line) ? 1 : 0;
          default -> isJson = false;
        }
      }
    }
  }

  private boolean startsWith(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (at(position + i) != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private int skipBlanks(int from) {
    int index = from;
    while (index < end && (buffer[index] == ' ' || buffer[index] == '\t')) {
      index++;
    }
    return index;
  }

  // Beyond the buffer lies the end of the input, or text that has to be taken for content.
  private int at(int index) {
    return index < end ? buffer[index] & 0xff : isExhausted ? '\n' : '?';
  }

  private boolean lookAhead() throws IOException {
    if (end - position < LOOKAHEAD && !isExhausted) {
      byte[] old = buffer;
      buffer = end == old.length && end < BUFFER_SIZE ? new byte[4 * end] : old;
      System.arraycopy(old, position, buffer, 0, end - position);
      end -= position;
      position = 0;
      while (end < LOOKAHEAD && !isExhausted) {
        int count = in.read(buffer, end, buffer.length - end);
        isExhausted = count < 0;
        end += Math.max(0, count);
      }
    }
    return position < end;
  }
}
