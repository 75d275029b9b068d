package dev.pratique.cli.output;

import dev.pratique.offline.check.CheckOutput;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.CheckedResource;
import java.io.FilterOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** A count on the terminal's last line, for a run that takes more than a second. */
public final class Progress implements CheckOutput {
  private static final long FIRST_NANOS = 1_000_000_000;
  private static final long NEXT_NANOS = 200_000_000;
  private static final String ERASE_LINE = "\r\033[K";

  private final Terminal terminal;
  private final LongSupplier nanoTime;
  private long due;
  private long count;
  private boolean isShown;

  public Progress(Terminal terminal, LongSupplier nanoTime) {
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    this.due = nanoTime.getAsLong() + FIRST_NANOS;
  }

  @Override
  public Runnable prepare(CheckedResource resource) {
    return this::advance;
  }

  @Override
  public void end(CheckSummary summary) {
    hide();
  }

  public void advance() {
    count++;
    if (terminal.isInteractive() && nanoTime.getAsLong() - due >= 0) {
      due = nanoTime.getAsLong() + NEXT_NANOS;
      terminal.out().flush();
      terminal.err().append(ERASE_LINE + "checked " + count + " resources\r").flush();
      isShown = true;
    }
  }

  /** Makes room for other output. */
  public void hide() {
    if (isShown) {
      terminal.err().append(ERASE_LINE).flush();
      isShown = false;
    }
  }

  /** Returns a printer to standard error that first makes room, and keeps the results in order. */
  public <T> Consumer<T> hiddenFor(Consumer<T> printer) {
    return line -> {
      hide();
      if (terminal.isInteractive()) {
        terminal.out().flush();
      }
      printer.accept(line);
    };
  }

  /** Returns a stream that first makes room. */
  public OutputStream hiddenFor(PrintStream stream) {
    return new FilterOutputStream(stream) {
      @Override
      public void write(byte[] bytes, int offset, int length) {
        hide();
        stream.write(bytes, offset, length);
      }
    };
  }
}
