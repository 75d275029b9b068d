package dev.pratique.image.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.notary.NotaryEnvelope;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.sigstore.Bundles;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.SigstoreVerifier.Proof;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Set;

/**
 * Reads and verifies a Sigstore bundle, or a DSSE, JWS or COSE envelope.
 *
 * <p>An input is a format, the artifact's digest, trust material, the document and a fifth part,
 * which goes in base64 where the document has a {@link #HOLE}. That lets mutations reach the
 * certificates, timestamps and log entries inside.
 */
public final class SignatureFuzzer {
  static final String SEPARATOR = "\n====\n";
  static final String HOLE = "@@";

  private static final Instant NOW = Instant.parse("2026-12-01T00:00:00Z");

  private SignatureFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      verify(input);
    } catch (ImageException e) {
      if (e.getMessage().isEmpty()) {
        throw new AssertionError("a refusal has no reason", e);
      }
    }
  }

  static void verify(byte[] input) {
    String[] parts = new String(input, ISO_8859_1).split(SEPARATOR, 5);
    if (parts.length < 5) {
      return;
    }
    String format = parts[0];
    Digest artifact = Digest.parse(parts[1]);
    String trust = parts[2];
    Base64.Encoder base64 =
        format.equals("jws") ? Base64.getUrlEncoder().withoutPadding() : Base64.getEncoder();
    byte[] inner = bytes(parts[4]);
    byte[] document =
        bytes(inner.length == 0 ? parts[3] : parts[3].replace(HOLE, base64.encodeToString(inner)));
    switch (format) {
      case "bundle" -> bundle(document, artifact, trust);
      case "dsse" -> DsseEnvelope.parse(document).statementAbout(artifact);
      case "jws" -> notary(NotaryEnvelope.parse(NotaryEnvelope.JWS, document), artifact, trust);
      default -> notary(NotaryEnvelope.parse(NotaryEnvelope.COSE, document), artifact, trust);
    }
  }

  private static void bundle(byte[] document, Digest artifact, String trustedRoot) {
    SignedEntity bundle = Bundles.parse(document, artifact);
    if (bundle.content() instanceof DsseEnvelope envelope) {
      envelope.statementAbout(artifact);
    }
    Set<Proof> proofs = Set.of(Proof.TRANSPARENCY_LOG, Proof.CERTIFICATE_LOG);
    new SigstoreVerifier(
            TrustMaterial.parse(bytes(trustedRoot)),
            null,
            null,
            null,
            proofs,
            SigstoreVerifier.LogSearch.NONE)
        .verify(bundle, NOW)
        .signer()
        .ifPresent(SigningCertificate::subjects);
  }

  /** A second certificate in the PEM is the root for timestamps. */
  private static void notary(NotaryEnvelope envelope, Digest artifact, String pem) {
    List<X509Certificate> roots = Pem.certificates(pem);
    new NotaryVerifier(roots, roots.stream().skip(1).toList()).verify(envelope, artifact, NOW);
  }

  static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
