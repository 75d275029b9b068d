package dev.pratique.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.zip.CRC32;

/**
 * The last line of an output file that lies among the inputs. It tells the next run that the file
 * is not the user's, and its checksum tells whether the user has edited it since.
 */
final class OutputMark {
  private static final String START = "# Written by pratique apply; checksum ";
  private static final int LENGTH = START.length() + 9;

  private OutputMark() {}

  static void addTo(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Files.writeString(file, line(in, Files.size(file)), StandardOpenOption.APPEND);
    }
  }

  static boolean isOn(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String expected = line(in, Files.size(file) - LENGTH);
      return new String(in.readAllBytes(), UTF_8).equals(expected);
    } catch (IOException e) {
      return false;
    }
  }

  private static String line(InputStream in, long size) throws IOException {
    CRC32 checksum = new CRC32();
    for (long left = size; left > 0; left -= 8192) {
      checksum.update(in.readNBytes((int) Math.min(left, 8192)));
    }
    return START + HexFormat.of().toHexDigits((int) checksum.getValue()) + "\n";
  }
}
