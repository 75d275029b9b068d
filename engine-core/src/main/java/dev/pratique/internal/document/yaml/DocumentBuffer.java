package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pratique.Limits;
import dev.pratique.Manifests;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Collects the text of one document, up to the size limit.
 *
 * <p>The list that {@code kubectl get} prints can be far larger than any resource. Once it passes a
 * megabyte it is handed on in pieces, each of which repeats the text before the first item.
 */
final class DocumentBuffer {
  private static final int LONG_LIST = 1 << 20;
  private static final int PIECE = 1 << 14;
  private static final int LONGEST_HEAD = 1 << 12;
  private static final byte[] LINE_FEED = {'\n'};

  private final String file;
  private final Limits limits;
  private final boolean cutsLists;
  private final Consumer<Manifests> parts;
  private final Words words = new Words();
  private byte[] bytes = new byte[1024];
  private int size;
  private int firstLine = 1;
  private boolean isTooLarge;
  private boolean isInList;
  private boolean isPiece;
  private int headSize = -1;
  private int headLines;

  DocumentBuffer(String file, Limits limits, boolean cutsLists, Consumer<Manifests> parts) {
    this.file = file;
    this.limits = limits;
    this.cutsLists = cutsLists;
    this.parts = parts;
  }

  void append(byte[] source, int from, int to) {
    int length = to - from;
    isTooLarge |= length > limits.documentSize() - size;
    if (isTooLarge) {
      return;
    }
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, (int) Math.min(limits.documentSize(), 2L * (size + length)));
    }
    System.arraycopy(source, from, bytes, size, length);
    size += length;
  }

  void endLine() {
    append(LINE_FEED, 0, 1);
  }

  boolean isInList() {
    return isInList;
  }

  void enterList() {
    isInList = true;
  }

  void leaveList() {
    isInList = false;
  }

  void markFirstItem(int line) {
    headSize = cutsLists && size <= LONGEST_HEAD ? size : -1;
    headLines = line - firstLine;
  }

  /** Hands on the items so far, if they are many, and returns whether it did. */
  boolean offerCut(String closing, int line) {
    int enough = Math.min(isPiece ? PIECE : LONG_LIST, limits.documentSize() / 2);
    if (headSize < 0 || (size < enough && !isTooLarge)) {
      return false;
    }
    if (closing.isEmpty() && hasAnchor()) {
      headSize = -1;
      return false;
    }
    append(closing.getBytes(US_ASCII), 0, closing.length());
    isPiece = true;
    handOn();
    size = headSize;
    firstLine = line - headLines;
    return true;
  }

  /** Hands on the document, and starts the next at the given line. */
  void finish(boolean hasContent, int nextLine) {
    if (hasContent) {
      handOn();
    }
    size = 0;
    firstLine = nextLine;
    isTooLarge = false;
    isInList = false;
    isPiece = false;
    headSize = -1;
  }

  private void handOn() {
    parts.accept(
        isTooLarge
            ? new Unreadable(Allowance.tooLarge(limits).in(file, firstLine))
            : new DocumentText(file, firstLine, Arrays.copyOf(bytes, size), lists(), words));
    isTooLarge = false;
  }

  private DocumentText.Lists lists() {
    return isPiece
        ? DocumentText.Lists.PIECE
        : cutsLists ? DocumentText.Lists.FLATTEN : DocumentText.Lists.KEEP;
  }

  // A later item may refer to it.
  private boolean hasAnchor() {
    for (int i = 2; i < size - 1; i++) {
      if (bytes[i] == '&'
          && bytes[i - 1] == ' '
          && ":-".indexOf(bytes[i - 2]) >= 0
          && Character.isLetterOrDigit(bytes[i + 1])) {
        return true;
      }
    }
    return false;
  }
}
