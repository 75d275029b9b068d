package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.RSAPublicKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Reads and writes public keys and certificates. */
public final class Pem {
  private static final int MAX_DER_BYTES = 64 << 10;

  private Pem() {}

  /** Returns the content of each block with this label. Indentation and other text are ignored. */
  public static List<byte[]> blocks(String text, String label) {
    String unindented = text.lines().map(String::strip).collect(Collectors.joining("\n"));
    return Der.read(
        "PEM",
        () -> {
          List<byte[]> blocks = new ArrayList<>();
          try (PemReader reader = new PemReader(new StringReader(unindented))) {
            for (PemObject block; (block = reader.readPemObject()) != null; ) {
              if (block.getType().equals(label)) {
                blocks.add(block.getContent());
              }
            }
          }
          return blocks;
        });
  }

  public static String write(String label, byte[] der) {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(label, der));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // A log entry's hash covers this text, so it must not depend on the platform.
    return text.toString().replace("\r\n", "\n");
  }

  /** Returns the keys in the text, of which there is at least one. */
  public static List<PublicKey> publicKeys(String text) {
    List<PublicKey> keys = new ArrayList<>();
    blocks(text, "PUBLIC KEY").forEach(der -> keys.add(publicKey(der)));
    blocks(text, "RSA PUBLIC KEY").forEach(der -> keys.add(rsaPublicKey(der)));
    if (keys.isEmpty()) {
      throw rejected("no PEM-encoded public key found");
    }
    return keys;
  }

  /** Returns the certificates in the text, of which there is at least one. */
  public static List<X509Certificate> certificates(String text) {
    List<X509Certificate> certificates =
        blocks(text, "CERTIFICATE").stream().map(Pem::certificate).toList();
    if (certificates.isEmpty()) {
      throw rejected("no PEM-encoded certificate found");
    }
    return certificates;
  }

  /** Reads a DER SubjectPublicKeyInfo. */
  public static PublicKey publicKey(byte[] der) {
    return Der.read(
        "public key",
        der,
        MAX_DER_BYTES,
        () -> {
          String oid = SubjectPublicKeyInfo.getInstance(der).getAlgorithm().getAlgorithm().getId();
          String algorithm =
              switch (oid) {
                case "1.2.840.10045.2.1" -> "EC";
                case "1.2.840.113549.1.1.1" -> "RSA";
                case "1.3.101.112" -> "Ed25519";
                default -> throw rejected("unsupported public key algorithm " + oid);
              };
          return KeyFactory.getInstance(algorithm).generatePublic(new X509EncodedKeySpec(der));
        });
  }

  /** Reads a DER PKCS #1 key. */
  public static PublicKey rsaPublicKey(byte[] der) {
    return Der.read(
        "RSA public key",
        der,
        MAX_DER_BYTES,
        () -> {
          var key = org.bouncycastle.asn1.pkcs.RSAPublicKey.getInstance(der);
          return KeyFactory.getInstance("RSA")
              .generatePublic(new RSAPublicKeySpec(key.getModulus(), key.getPublicExponent()));
        });
  }

  public static X509Certificate certificate(byte[] der) {
    return Der.read(
        "certificate",
        der,
        MAX_DER_BYTES,
        () ->
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(der)));
  }
}
