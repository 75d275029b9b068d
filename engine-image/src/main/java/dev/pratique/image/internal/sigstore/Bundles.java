package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.internal.value.json.Json;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;

/** Reads Sigstore bundles, versions 0.1 to 0.3. */
public final class Bundles {
  public static final String MEDIA_TYPE_PREFIX = "application/vnd.dev.sigstore.bundle";
  public static final String MEDIA_TYPE = MEDIA_TYPE_PREFIX + ".v0.3+json";

  private static final int MAX_WITNESSES = 32;

  private Bundles() {}

  /** Reads a bundle for this artifact. Nothing is verified yet. */
  public static SignedEntity parse(byte[] json, Digest artifact) {
    JsonNode bundle = Documents.object(json, "the bundle");
    int version = minorVersion(Json.text(bundle, "mediaType"));
    JsonNode material = bundle.path("verificationMaterial");
    List<LogEntry> entries =
        Documents.list(material, "tlogEntries", MAX_WITNESSES).stream()
            .map(entry -> LogEntry.fromBundle(entry, version))
            .toList();
    List<byte[]> timestamps =
        Documents.list(
                material.path("timestampVerificationData"), "rfc3161Timestamps", MAX_WITNESSES)
            .stream()
            .map(timestamp -> Documents.binary(timestamp, "signedTimestamp"))
            .toList();
    return new SignedEntity(content(bundle, artifact), certificates(material), entries, timestamps);
  }

  private static int minorVersion(String mediaType) {
    return switch (mediaType) {
      case MEDIA_TYPE_PREFIX + "+json;version=0.1" -> 1;
      case MEDIA_TYPE_PREFIX + "+json;version=0.2" -> 2;
      case MEDIA_TYPE_PREFIX + "+json;version=0.3", MEDIA_TYPE -> 3;
      default -> throw rejected("unsupported bundle type " + Documents.quoted(mediaType));
    };
  }

  private static SignedContent content(JsonNode bundle, Digest artifact) {
    if (bundle.hasNonNull("dsseEnvelope") == bundle.hasNonNull("messageSignature")) {
      throw rejected("a bundle needs either an envelope or a message signature");
    }
    if (bundle.hasNonNull("dsseEnvelope")) {
      return DsseEnvelope.inBundle(bundle.get("dsseEnvelope"));
    }
    JsonNode signature = bundle.get("messageSignature");
    if (signature.hasNonNull("messageDigest")
        && !LogBody.binaryDigest(signature.get("messageDigest")).equals(artifact)) {
      throw rejected("the bundle is for another artifact");
    }
    return new MessageSignature(artifact, Documents.binary(signature, "signature"));
  }

  private static List<X509Certificate> certificates(JsonNode material) {
    if (Stream.of("certificate", "x509CertificateChain", "publicKey")
            .filter(material::hasNonNull)
            .count()
        != 1) {
      throw rejected("a bundle needs one certificate, certificate chain or key hint");
    }
    if (material.hasNonNull("publicKey")) {
      return List.of();
    }
    if (material.hasNonNull("certificate")) {
      return List.of(Pem.certificate(Documents.binary(material.get("certificate"), "rawBytes")));
    }
    List<X509Certificate> chain = Authority.chain(material.get("x509CertificateChain"));
    if (chain.stream().anyMatch(CertificateChains::isSelfSigned)) {
      throw rejected("a bundle must not bring its own root certificate");
    }
    return chain;
  }
}
