package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Writes a report in UTF-8 to a stream that stays its caller's to close. */
final class ReportStream {
  static final Runnable NOTHING = () -> {};

  private final OutputStream out;
  private boolean hasElements;

  ReportStream(OutputStream out) {
    this.out = requireNonNull(out);
  }

  void write(String text) {
    write(text.getBytes(UTF_8));
  }

  private void write(byte[] bytes) {
    try {
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Encodes a text now, and returns the step that writes it. */
  Runnable later(String text) {
    return later(text, "", "");
  }

  /** As {@link #later(String)}, for the elements of a list. */
  Runnable later(String elements, String beforeFirst, String separator) {
    return elements.isEmpty() ? NOTHING : later(elements.getBytes(UTF_8), beforeFirst, separator);
  }

  /** As {@link #later(String, String, String)}, for at least one element that is encoded. */
  Runnable later(byte[] bytes, String beforeFirst, String separator) {
    return () -> {
      write(hasElements ? separator : beforeFirst);
      write(bytes);
      hasElements = true;
    };
  }

  void end(String text) {
    write(text);
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
