package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;

/** The hash functions that signatures and registries use. */
public enum Hash {
  SHA224("SHA-224", 28),
  SHA256("SHA-256", 32),
  SHA384("SHA-384", 48),
  SHA512("SHA-512", 64);

  private final String standardName;
  private final int length;

  Hash(String standardName, int length) {
    this.standardName = standardName;
    this.length = length;
  }

  /** Finds a function by its OCI name ({@code sha256}) or its Sigstore name ({@code SHA2_256}). */
  public static Hash named(String name) {
    return switch (name) {
      case "sha224" -> SHA224;
      case "sha256", "SHA2_256" -> SHA256;
      case "sha384", "SHA2_384" -> SHA384;
      case "sha512", "SHA2_512" -> SHA512;
      default -> throw rejected("unsupported hash algorithm " + Documents.quoted(name));
    };
  }

  public byte[] of(byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance(standardName);
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this JVM lacks " + standardName, e);
    }
  }

  public String ociName() {
    return name().toLowerCase(Locale.ROOT);
  }

  String standardName() {
    return standardName;
  }

  int length() {
    return length;
  }
}
