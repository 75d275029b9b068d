package dev.pratique.internal.document.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import com.google.common.io.FileBackedOutputStream;
import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.YamlText;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the text between two separators. What outgrows the limit on a document is dropped,
 * unless it may be a list or a row of JSON objects: that waits in a temporary file, because {@code
 * kubectl} prints a list's {@code kind} after its items.
 */
final class DocumentBuffer implements Closeable {
  private static final int LONGEST_UNEXAMINED = 1 << 20;
  private static final long LONGEST_LIST = 2_000_000_000L;

  private record Spool(FileBackedOutputStream file, Writer writer) {}

  private final Limits limits;
  private final boolean unpacksLists;
  private final Consumer<DocumentPart> parts;
  private final StringBuilder text = new StringBuilder(1024);
  private long length;
  private @Nullable Spool spool;

  DocumentBuffer(Limits limits, boolean unpacksLists, Consumer<DocumentPart> parts) {
    this.limits = limits;
    this.unpacksLists = unpacksLists;
    this.parts = parts;
  }

  void append(char[] source, int from, int to) throws IOException {
    boolean didFit = length <= limits.documentSize();
    length += to - from;
    if (didFit) {
      text.append(new String(source, from, to - from));
      if (length > limits.documentSize() && mayHoldSeveral()) {
        FileBackedOutputStream file = new FileBackedOutputStream(0);
        spool = new Spool(file, new BufferedWriter(new OutputStreamWriter(file, UTF_8)));
        spool.writer.append(text);
        text.setLength(0);
        text.trimToSize();
      }
    } else if (spool != null && length <= LONGEST_LIST) {
      spool.writer.write(source, from, to - from);
    }
  }

  void handOn(Origin origin) throws IOException {
    if (spool != null && length <= LONGEST_LIST) {
      spool.writer.close();
      CharSource source = spool.file.asByteSource().asCharSource(UTF_8);
      new CompoundText(source, (int) length, origin, limits, unpacksLists, parts).split();
    } else if (length > limits.documentSize()) {
      parts.accept(origin.unreadable(UnreadableException.tooLarge(limits)));
    } else if (length > Math.min(LONGEST_UNEXAMINED, limits.documentValues()) && mayHoldSeveral()) {
      CharSource source = CharSource.wrap(text);
      new CompoundText(source, (int) length, origin, limits, unpacksLists, parts).split();
    } else {
      parts.accept(DocumentText.of(text.toString(), origin, unpacksLists));
    }
  }

  private boolean mayHoldSeveral() {
    return YamlText.startsLikeJson(text) || (unpacksLists && text.indexOf("items") >= 0);
  }

  /** Drops the text and deletes the file; the buffer can be filled again. */
  @Override
  public void close() throws IOException {
    text.setLength(0);
    if (length > LONGEST_UNEXAMINED) {
      text.trimToSize();
    }
    length = 0;
    if (spool != null) {
      spool.file.reset();
      spool = null;
    }
  }
}
