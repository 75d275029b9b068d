package dev.pratique.image.internal.notary;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Notary signature, read from either of its envelopes and not yet verified. */
public final class NotaryEnvelope {
  public static final String JWS = "application/jose+json";
  public static final String COSE = "application/cose";
  public static final String PAYLOAD_TYPE = "application/vnd.cncf.notary.payload.v1+json";
  public static final String SIGNING_SCHEME = "io.cncf.notary.signingScheme";
  public static final String SIGNING_TIME = "io.cncf.notary.signingTime";
  static final String EXPIRY = "io.cncf.notary.expiry";
  static final String TIMESTAMP = "io.cncf.notary.timestampSignature";

  /** The signed headers; the algorithm has its JWS name. */
  record Headers(
      String algorithm,
      String contentType,
      String scheme,
      List<String> critical,
      @Nullable Instant signingTime,
      @Nullable Instant expiry) {}

  final Headers headers;
  final byte[] payload;
  final byte[] signedBytes;
  final byte[] signature;
  final List<X509Certificate> chain;
  final byte @Nullable [] timestamp;

  NotaryEnvelope(
      Headers headers,
      byte[] payload,
      byte[] signedBytes,
      byte[] signature,
      List<byte[]> chain,
      byte @Nullable [] timestamp) {
    if (chain.isEmpty() || chain.size() > CertificateChains.MAX_LENGTH) {
      throw rejected("a signature needs 1 to " + CertificateChains.MAX_LENGTH + " certificates");
    }
    this.headers = headers;
    this.payload = payload;
    this.signedBytes = signedBytes;
    this.signature = signature;
    this.chain = chain.stream().map(Pem::certificate).toList();
    this.timestamp = timestamp;
  }

  /** Reads an envelope, or throws {@link ImageException}. */
  public static NotaryEnvelope parse(String mediaType, byte[] content) {
    Documents.requireBounded(content, "the signature envelope");
    return switch (mediaType) {
      case JWS -> JwsEnvelopes.parse(content);
      case COSE -> CoseEnvelopes.parse(content);
      default -> throw rejected("unsupported signature envelope " + Documents.quoted(mediaType));
    };
  }
}
