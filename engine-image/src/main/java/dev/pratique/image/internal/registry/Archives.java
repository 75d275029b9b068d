package dev.pratique.image.internal.registry;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;

/** Unpacks gzip and tar in memory, within bounds. */
public final class Archives {
  private static final int MAX_MANIFESTS_BYTES = 10_000_000;
  private static final int BLOCK = 512;
  private static final int NAME_LENGTH = 100;
  private static final int SIZE_OFFSET = 124;
  private static final int SIZE_LENGTH = 12;
  private static final int TYPE_OFFSET = 156;
  private static final int MAGIC_OFFSET = 257;

  private Archives() {}

  /** Returns the content unpacked if it is gzip, and as it is otherwise. */
  public static byte[] gunzip(byte[] content) {
    return gunzip(content, MAX_MANIFESTS_BYTES);
  }

  /** Returns the size that gzip content announces in its last bytes; zero for other content. */
  static long unpackedSize(byte[] content) {
    return isGzip(content)
        ? Integer.toUnsignedLong(
            Integer.reverseBytes(ByteBuffer.wrap(content).getInt(content.length - 4)))
        : 0;
  }

  private static boolean isGzip(byte[] content) {
    return content.length >= 4 && content[0] == 0x1f && content[1] == (byte) 0x8b;
  }

  static byte[] gunzip(byte[] content, int maxBytes) {
    if (!isGzip(content)) {
      return content;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(content))) {
      byte[] plain = in.readNBytes(maxBytes + 1);
      if (plain.length > maxBytes) {
        throw rejected("the unpacked content is larger than " + maxBytes + " bytes");
      }
      return plain;
    } catch (IOException e) {
      throw rejected("malformed gzip content");
    }
  }

  /** Returns the files of a tar archive that have a wanted name; any other content is one file. */
  public static List<byte[]> files(byte[] content, Predicate<String> wanted) {
    if (content.length < BLOCK || !text(content, MAGIC_OFFSET, 5).equals("ustar")) {
      return List.of(content);
    }
    List<byte[]> files = new ArrayList<>();
    // A name that was cut short has lost its ending, so such a file counts as wanted.
    for (int at = 0; at + BLOCK <= content.length && content[at] != 0; ) {
      String name = text(content, at, NAME_LENGTH);
      int start = at + BLOCK;
      int size = size(text(content, at + SIZE_OFFSET, SIZE_LENGTH), content.length - start);
      byte type = content[at + TYPE_OFFSET];
      if ((type == '0' || type == 0) && (name.length() == NAME_LENGTH || wanted.test(name))) {
        files.add(Arrays.copyOfRange(content, start, start + size));
      }
      at = start + (size + BLOCK - 1) / BLOCK * BLOCK;
    }
    return files;
  }

  private static int size(String octal, int available) {
    try {
      int size = Integer.parseInt(octal.strip(), 8);
      if (size < 0 || size > available) {
        throw rejected("the tar archive ends early");
      }
      return size;
    } catch (NumberFormatException e) {
      throw rejected("malformed tar archive");
    }
  }

  private static String text(byte[] header, int offset, int length) {
    String field = new String(header, offset, length, ISO_8859_1);
    return field.indexOf(0) < 0 ? field : field.substring(0, field.indexOf(0));
  }
}
