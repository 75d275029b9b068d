package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Locale;

/** Brings text to UTF-8, and refuses what is not text. */
final class Encodings {
  private Encodings() {}

  /**
   * Returns a stream in UTF-8, telling UTF-16 and UTF-32 by their byte order mark or zero bytes.
   */
  static InputStream toUtf8(InputStream source) throws IOException {
    PushbackInputStream in = new PushbackInputStream(source, 4);
    byte[] start = in.readNBytes(4);
    in.unread(start);
    Charset charset = start.length < 2 ? UTF_8 : detect(start);
    return charset.equals(UTF_8)
        ? in
        : new Transcoder(new InputStreamReader(in, charset.newDecoder()));
  }

  private static Charset detect(byte[] start) {
    int first = (start[0] & 0xff) << 8 | (start[1] & 0xff);
    int second = start.length < 4 ? -1 : (start[2] & 0xff) << 8 | (start[3] & 0xff);
    if (first == 0 && second > 0) {
      return Charset.forName("UTF-32BE");
    }
    if (first == 0xfffe || (start[0] != 0 && start[1] == 0)) {
      return second == 0 ? Charset.forName("UTF-32LE") : UTF_16LE;
    }
    return first == 0xfeff || (start[0] == 0 && start[1] != 0) ? UTF_16BE : UTF_8;
  }

  /** Decodes UTF-8; where Kubernetes would put a replacement character or fail, this says why. */
  static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\uFFFD') >= 0) {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      CharBuffer out = CharBuffer.allocate(text.length());
      if (UTF_8.newDecoder().decode(in, out, true).isError()) {
        String message =
            String.format(
                Locale.ROOT, "the text is not valid UTF-8 (byte 0x%02X)", bytes[in.position()]);
        throw at(
            text,
            out.position(),
            Refusal.invalid(
                message, "save the file as UTF-8; it may be in Latin-1 or Windows-1252"));
      }
    }
    return text;
  }

  /** Returns whether a text is valid UTF-8 whose only control character is the line feed. */
  static boolean isSimple(byte[] bytes) {
    for (byte c : bytes) {
      if ((c < ' ' && c != '\n') || c == 0x7f) {
        return c < 0 && new String(bytes, UTF_8).chars().allMatch(Encodings::isSimple);
      }
    }
    return true;
  }

  private static boolean isSimple(int c) {
    return c == '\n'
        || !(Character.isISOControl(c)
            || c == '\u2028'
            || c == '\u2029'
            || c == '\uFEFF'
            || c >= '\uFFFD');
  }

  /** Refuses the control characters that YAML forbids. */
  static void checkPrintable(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c != '\n' && c != '\t' && c != '\u0085' && (Character.isISOControl(c) || c >= '\uFFFE')) {
        String message =
            String.format(Locale.ROOT, "the text holds the control character U+%04X", (int) c);
        throw at(
            text,
            i,
            Refusal.invalid(
                message,
                "remove it, or write it as an escape in double quotes; is this a text file?"));
      }
    }
  }

  private static Refusal at(String text, int offset, Refusal refusal) {
    int line = (int) text.chars().limit(offset).filter(c -> c == '\n').count();
    return refusal.at(line, offset - text.lastIndexOf('\n', offset - 1) - 1);
  }

  private static final class Transcoder extends InputStream {
    private final Reader reader;
    private final char[] characters = new char[8192];
    private ByteBuffer pending = ByteBuffer.allocate(0);

    Transcoder(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return fill() ? pending.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!fill()) {
        return -1;
      }
      int count = Math.min(length, pending.remaining());
      pending.get(into, offset, count);
      return count;
    }

    private boolean fill() throws IOException {
      if (!pending.hasRemaining()) {
        int count = reader.read(characters, 0, characters.length - 1);
        if (count > 0 && Character.isHighSurrogate(characters[count - 1])) {
          count += Math.max(0, reader.read(characters, count, 1));
        }
        pending = UTF_8.encode(CharBuffer.wrap(characters, 0, Math.max(0, count)));
      }
      return pending.hasRemaining();
    }
  }
}
