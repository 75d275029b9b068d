package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.bouncycastle.asn1.ASN1Primitive;

/** Guards the ASN.1 parsers, which answer malformed input with exceptions of many classes. */
public final class Der {
  private Der() {}

  /**
   * Runs a reader of {@code der}, after checking that it is one value of bounded size and depth.
   */
  public static <T> T read(String what, byte[] der, int maxBytes, Callable<T> reader) {
    if (der.length > maxBytes) {
      throw rejected(what + " is larger than " + maxBytes + " bytes");
    }
    return read(
        what,
        () -> {
          // Bouncy Castle bounds the nesting; the JDK's reader of indefinite lengths does not.
          requireNonNull(ASN1Primitive.fromByteArray(der));
          return reader.call();
        });
  }

  /** Runs a reader of something that was already bounded. */
  public static <T> T read(String what, Callable<T> reader) {
    try {
      return reader.call();
    } catch (ImageException e) {
      throw e;
    } catch (Exception e) {
      throw rejected("malformed " + what);
    }
  }
}
