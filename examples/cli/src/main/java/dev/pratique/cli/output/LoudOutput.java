package dev.pratique.cli.output;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Ends the command at the first write that fails, where a {@code PrintStream} would go on. */
final class LoudOutput extends FilterOutputStream {
  private boolean hasFailed;

  private interface Write {
    void run() throws IOException;
  }

  LoudOutput(OutputStream out) {
    super(out);
  }

  @Override
  public void write(int value) {
    attempt(() -> out.write(value));
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    attempt(() -> out.write(bytes, start, length));
  }

  @Override
  public void flush() {
    attempt(out::flush);
  }

  private void attempt(Write write) {
    try {
      if (!hasFailed) {
        write.run();
      }
    } catch (IOException e) {
      hasFailed = true;
      throw new CommandException("standard output could not be written: " + e.getMessage());
    }
  }
}
