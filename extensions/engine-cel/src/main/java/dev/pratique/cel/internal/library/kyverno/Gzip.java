package dev.pratique.cel.internal.library.kyverno;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** {@code gzip.compress} and {@code gzip.decompress}. */
final class Gzip {
  private static final int CHUNK = 8192;

  /** Where the header names the operating system: Go writes 255, and so do only some JDKs. */
  private static final int OS_FIELD = 9;

  private Gzip() {}

  static CelByteString compress(Call call) {
    if (!(call.get(0) instanceof String text)) {
      throw new CelException(
          "type conversion error from '" + Values.typeName(call.get(0)) + "' to 'string'");
    }
    // Setting up the compressor takes as long as a few thousand steps.
    call.budget().spend(2000L + text.length());
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(buffer)) {
      out.write(call.built(text).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] compressed = buffer.toByteArray();
    compressed[OS_FIELD] = (byte) 255;
    return CelByteString.of(compressed);
  }

  /** Charges as it goes, since the text may be a thousand times the size of its source. */
  static String decompress(Call call) {
    call.budget().spend(200);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(call.bytes(0)))) {
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        call.budget().grow(chunk.length);
        call.budget().spend(chunk.length / 16);
        text.writeBytes(chunk);
      }
    } catch (IOException e) {
      throw new CelException(
          "gzip: " + Objects.requireNonNullElse(e.getMessage(), "unexpected EOF"));
    }
    return text.toString(UTF_8);
  }
}
