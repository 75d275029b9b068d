package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import java.util.HexFormat;
import java.util.List;

/** The address of some content, written {@code sha256:...}. */
public record Digest(Hash hash, String hex) {
  public static Digest of(byte[] content) {
    return of(Hash.SHA256, content);
  }

  public static Digest of(Hash hash, byte[] content) {
    return new Digest(hash, HexFormat.of().formatHex(hash.of(content)));
  }

  public static Digest parse(String text) {
    for (Hash hash : List.of(Hash.SHA256, Hash.SHA384, Hash.SHA512)) {
      if (text.startsWith(hash.ociName() + ":")) {
        String hex = text.substring(hash.ociName().length() + 1);
        if (hex.length() == 2 * hash.length()
            && hex.chars().allMatch(c -> (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'))) {
          return new Digest(hash, hex);
        }
      }
    }
    throw rejected("invalid digest " + Documents.quoted(text));
  }

  public byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  public boolean matches(byte[] content) {
    return equals(of(hash, content));
  }

  @Override
  public String toString() {
    return hash.ociName() + ":" + hex;
  }
}
