package dev.pratique.controller;

import dev.pratique.testing.RealRegistry;
import java.nio.file.Path;

/** A registry on loopback, with an image that cosign has signed and one that it has not. */
final class SignedImages implements AutoCloseable {
  final String host;
  final String signed;
  final String unsigned;
  final String signedDigest;
  final String publicKey;
  private final RealRegistry registry;

  SignedImages(Path folder) throws Exception {
    registry = new RealRegistry(folder, false);
    host = registry.host;
    signed = registry.tag("signed");
    unsigned = registry.tag("unsigned");
    try {
      registry.push("unsigned");
      String pinned = registry.push("signed");
      signedDigest = pinned.substring(pinned.indexOf('@') + 1);
      registry.run("cosign generate-key-pair");
      registry.cosign("sign", false, "--key cosign.key " + pinned);
      publicKey = registry.read("cosign.pub");
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    registry.close();
  }
}
