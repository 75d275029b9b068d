package dev.pratique.cli;

import java.util.function.LongSupplier;

/** A count on the terminal's last line, for a run that takes more than a second. */
final class Progress {
  private static final long FIRST_NANOS = 1_000_000_000;
  private static final long NEXT_NANOS = 200_000_000;
  private static final String ERASE_LINE = "\r\033[K";

  private final Terminal terminal;
  private final LongSupplier nanoTime;
  private long due;
  private long count;
  private boolean isShown;

  Progress(Terminal terminal, LongSupplier nanoTime) {
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    this.due = nanoTime.getAsLong() + FIRST_NANOS;
  }

  void advance() {
    count++;
    if (terminal.isInteractive() && nanoTime.getAsLong() - due >= 0) {
      due = nanoTime.getAsLong() + NEXT_NANOS;
      terminal.out().flush();
      terminal.err().append(ERASE_LINE + "checked " + count + " resources\r").flush();
      isShown = true;
    }
  }

  /** Makes room for other output. */
  void hide() {
    if (isShown) {
      terminal.err().append(ERASE_LINE).flush();
      isShown = false;
    }
  }

  long count() {
    return count;
  }
}
