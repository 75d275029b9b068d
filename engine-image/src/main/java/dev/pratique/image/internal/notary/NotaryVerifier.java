package dev.pratique.image.internal.notary;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.image.internal.crypto.SignedTimestamp;
import dev.pratique.internal.value.json.Json;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Verifies Notary signatures at the strict level, for any identity under the trusted certificates.
 * Revocation is left to the caller.
 *
 * @param timestampRoots if there are any, a signature needs a timestamp from under one of them
 */
public record NotaryVerifier(List<X509Certificate> trusted, List<X509Certificate> timestampRoots) {
  public static final String ARTIFACT_TYPE = "application/vnd.cncf.notary.signature";
  public static final String SCHEME = "notary.x509";

  /**
   * A genuine signature.
   *
   * @param path from the signer's certificate to the root
   * @param annotations the metadata that the signer added
   * @param timestampPath from the timestamp authority to its root; empty if none was asked for
   * @param signedAt the timestamp, or else the time that the signer gives
   * @param expiry when it stops being valid
   */
  public record Verified(
      List<X509Certificate> path,
      JsonNode annotations,
      List<X509Certificate> timestampPath,
      Instant signedAt,
      Instant expiry) {}

  public Verified verify(NotaryEnvelope envelope, Digest artifact, Instant now) {
    checkHeaders(envelope.headers, now);
    X509Certificate leaf = envelope.chain.get(0);
    checkSignature(envelope, leaf.getPublicKey());
    JsonNode target = Documents.object(envelope.payload, "the payload").path("targetArtifact");
    if (!Json.text(target, "digest").equals(artifact.toString())) {
      throw rejected("content descriptor mismatch");
    }
    X509Certificate root = envelope.chain.get(envelope.chain.size() - 1);
    if (!CertificateChains.isSelfSigned(root)) {
      throw rejected("the certificate chain does not end in a root certificate");
    }
    Optional<SignedTimestamp.Verified> stamp = timestamp(envelope);
    List<X509Certificate> path =
        CertificateChains.findPath(
            leaf,
            envelope.chain,
            List.of(root),
            stamp.map(SignedTimestamp.Verified::time).orElse(now),
            CertificateChains.CODE_SIGNING);
    // Only the validated path counts: anybody can put a trusted certificate into an envelope.
    if (path.stream().noneMatch(trusted::contains)) {
      throw rejected("signature is not produced by a trusted signer");
    }
    NotaryCertificates.check(envelope.chain, path);
    stamp.ifPresent(one -> NotaryCertificates.checkTimestamp(one, path));
    Instant expiry = Objects.requireNonNullElse(envelope.headers.expiry(), Instant.MAX);
    return new Verified(
        path,
        target.path("annotations"),
        stamp.map(SignedTimestamp.Verified::path).orElse(List.of()),
        stamp
            .map(SignedTimestamp.Verified::time)
            .orElse(requireNonNull(envelope.headers.signingTime())),
        stamp.isPresent()
            ? expiry
            : Collections.min(List.of(expiry, CertificateChains.expiry(path))));
  }

  private static void checkHeaders(NotaryEnvelope.Headers headers, Instant now) {
    if (!headers.contentType().equals(NotaryEnvelope.PAYLOAD_TYPE)) {
      throw rejected("unsupported payload type " + Documents.quoted(headers.contentType()));
    }
    if (!headers.scheme().equals(SCHEME)) {
      throw rejected(
          "the signing scheme "
              + Documents.quoted(headers.scheme())
              + " cannot be verified with a certificate authority");
    }
    Instant expiry = headers.expiry();
    List<String> understood =
        expiry == null
            ? List.of(NotaryEnvelope.SIGNING_SCHEME)
            : List.of(NotaryEnvelope.SIGNING_SCHEME, NotaryEnvelope.EXPIRY);
    for (String name : headers.critical()) {
      if (!understood.contains(name)) {
        throw rejected("unsupported critical header " + Documents.quoted(name));
      }
    }
    if (!headers.critical().containsAll(understood) || headers.signingTime() == null) {
      throw rejected("a required header is missing, or not marked as critical");
    }
    if (expiry != null && !now.isBefore(expiry)) {
      throw rejected("digital signature has expired on " + expiry);
    }
  }

  // The key decides the algorithm, so that an envelope cannot choose a weaker one.
  private static void checkSignature(NotaryEnvelope envelope, PublicKey key) {
    String algorithm = algorithm(key);
    if (!algorithm.equals(envelope.headers.algorithm())) {
      throw rejected("the signature's algorithm is not the certificate's " + algorithm);
    }
    Hash hash = Hash.named("sha" + algorithm.substring(2));
    if (!Signatures.verifyJose(key, hash, envelope.signedBytes, envelope.signature)) {
      throw rejected("signature is invalid");
    }
  }

  private static String algorithm(PublicKey key) {
    String kind = key.getAlgorithm();
    if (key instanceof ECPublicKey ec) {
      kind += " " + ec.getParams().getOrder().bitLength();
    } else if (key instanceof RSAPublicKey rsa) {
      kind += " " + rsa.getModulus().bitLength();
    }
    return switch (kind) {
      case "EC 256" -> "ES256";
      case "EC 384" -> "ES384";
      case "EC 521" -> "ES512";
      case "RSA 2048" -> "PS256";
      case "RSA 3072" -> "PS384";
      case "RSA 4096" -> "PS512";
      default -> throw rejected("unsupported signing key " + kind);
    };
  }

  private Optional<SignedTimestamp.Verified> timestamp(NotaryEnvelope envelope) {
    if (timestampRoots.isEmpty()) {
      return Optional.empty();
    }
    if (envelope.timestamp == null) {
      throw rejected("no timestamp countersignature was found in the signature envelope");
    }
    return Optional.of(
        SignedTimestamp.parse(envelope.timestamp)
            .verify(envelope.signature, List.of(), timestampRoots));
  }
}
