package dev.pratique.internal.document.input;

import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import java.io.IOException;
import java.io.Reader;

/** Stops a parser that has read more than a document's worth since it was last restarted. */
final class MeteredReader extends Reader {
  // Parsers read ahead. The exact size of an item is checked once its end is known.
  private static final int READ_AHEAD = 1 << 15;

  private final Reader in;
  private final Limits limits;
  private long count;

  MeteredReader(Reader in, Limits limits) {
    this.in = in;
    this.limits = limits;
  }

  void restart() {
    count = 0;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int read = in.read(into, offset, length);
    count += read;
    if (count - READ_AHEAD > limits.documentSize()) {
      throw UnreadableException.tooLarge(limits);
    }
    return read;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
