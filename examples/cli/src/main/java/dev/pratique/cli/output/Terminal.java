package dev.pratique.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The standard streams, always in UTF-8.
 *
 * @param out standard output, for bytes
 * @param text standard output, for text; use either this or {@code out}, or flush in between
 * @param isInteractive whether a person is watching
 */
public record Terminal(
    InputStream in,
    PrintStream out,
    PrintWriter text,
    PrintStream errBytes,
    PrintWriter err,
    boolean isInteractive) {
  public static Terminal system() {
    OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    return of(System.in, out, System.err, errorIsTerminal());
  }

  public static Terminal of(
      InputStream in, OutputStream out, OutputStream err, boolean isInteractive) {
    PrintStream bytes = new PrintStream(new LoudOutput(out), false, UTF_8);
    return new Terminal(
        in,
        bytes,
        new PrintWriter(bytes, false, UTF_8),
        new PrintStream(err, true, UTF_8),
        new PrintWriter(err, true, UTF_8),
        isInteractive);
  }

  // System.console() asks about standard input and output, which a long run often redirects.
  @SuppressWarnings("SystemConsoleNull")
  private static boolean errorIsTerminal() {
    try {
      String target = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException e) {
      return System.console() != null && System.getenv("CI") == null;
    }
  }
}
