package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import java.io.IOException;
import java.math.BigInteger;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.cms.ContentInfo;
import org.bouncycastle.asn1.tsp.TimeStampResp;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.SignerInformation;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.tsp.GenTimeAccuracy;
import org.bouncycastle.tsp.TSPException;
import org.bouncycastle.tsp.TimeStampToken;
import org.bouncycastle.tsp.TimeStampTokenInfo;

/** An RFC 3161 timestamp: an authority's word that a signature existed at some time. */
public final class SignedTimestamp {
  private static final int MAX_BYTES = 128 << 10;

  /** RFC 3628's baseline policy, which promises a second where a token states no accuracy. */
  private static final String BASELINE_POLICY = "0.4.0.2023.1.1";

  private final TimeStampToken token;
  private final TimeStampTokenInfo info;
  private final List<X509Certificate> certificates = new ArrayList<>();

  private SignedTimestamp(byte[] der) throws TSPException, IOException {
    token = new TimeStampToken(token(ASN1Sequence.getInstance(der)));
    info = token.getTimeStampInfo();
    Collection<X509CertificateHolder> embedded = token.getCertificates().getMatches(null);
    if (embedded.size() > CertificateChains.MAX_LENGTH) {
      throw rejected("a timestamp has too many certificates");
    }
    for (X509CertificateHolder certificate : embedded) {
      certificates.add(Pem.certificate(certificate.getEncoded()));
    }
  }

  /**
   * A genuine timestamp.
   *
   * @param accuracy how far the true time may lie to either side
   * @param path from the authority's certificate to the root
   */
  public record Verified(Instant time, Duration accuracy, List<X509Certificate> path) {}

  /** Reads a TimeStampResp, or the bare token in one. */
  public static SignedTimestamp parse(byte[] der) {
    return Der.read("timestamp", der, MAX_BYTES, () -> new SignedTimestamp(der));
  }

  /**
   * Checks that an authority under one of the roots stamped this signature.
   *
   * @param known the authority's other certificates, which a token need not carry
   */
  public Verified verify(
      byte[] signature, List<X509Certificate> known, List<X509Certificate> roots) {
    if (!covers(signature)) {
      throw rejected("the timestamp is for another signature");
    }
    if (token.toCMSSignedData().getSignerInfos().getSigners().stream()
        .map(SignerInformation::getDigestAlgorithmID)
        .anyMatch(Signatures::hasBrokenHash)) {
      throw rejected("the timestamp is signed with an insecure hash algorithm");
    }
    List<X509Certificate> candidates = new ArrayList<>(known);
    candidates.addAll(certificates);
    candidates.addAll(roots);
    for (X509Certificate candidate : candidates) {
      if (isSignedBy(candidate)) {
        Instant time = info.getGenTime().toInstant();
        return new Verified(
            time,
            accuracy(),
            CertificateChains.validate(
                candidate, candidates, roots, time, CertificateChains.TIME_STAMPING));
      }
    }
    throw rejected("the timestamp is not signed by a trusted timestamp authority");
  }

  public boolean covers(byte[] content) {
    return Arrays.equals(info.getMessageImprintDigest(), imprintHash().of(content));
  }

  private static ContentInfo token(ASN1Sequence sequence) {
    if (sequence.getObjectAt(0) instanceof ASN1ObjectIdentifier) {
      return ContentInfo.getInstance(sequence);
    }
    TimeStampResp response = TimeStampResp.getInstance(sequence);
    // 0 is "granted", 1 "granted with modifications".
    if (response.getStatus().getStatus().compareTo(BigInteger.ONE) > 0) {
      throw rejected("the timestamp authority refused the request");
    }
    return response.getTimeStampToken();
  }

  private Hash imprintHash() {
    return switch (info.getMessageImprintAlgOID().getId()) {
      case "2.16.840.1.101.3.4.2.1" -> Hash.SHA256;
      case "2.16.840.1.101.3.4.2.2" -> Hash.SHA384;
      case "2.16.840.1.101.3.4.2.3" -> Hash.SHA512;
      default -> throw rejected("the timestamp uses an unsupported hash algorithm");
    };
  }

  private Duration accuracy() {
    GenTimeAccuracy stated = info.getGenTimeAccuracy();
    if (stated == null) {
      return Duration.ofSeconds(info.getPolicy().getId().equals(BASELINE_POLICY) ? 1 : 0);
    }
    return Duration.ofSeconds(stated.getSeconds())
        .plusMillis(stated.getMillis())
        .plusNanos(stated.getMicros() * 1000L)
        .abs();
  }

  /** The token has to name this very certificate, which has to be for timestamps alone. */
  private boolean isSignedBy(X509Certificate certificate) {
    try {
      token.validate(new JcaSimpleSignerInfoVerifierBuilder().build(certificate));
      return true;
    } catch (TSPException | OperatorCreationException | RuntimeException e) {
      return false;
    }
  }
}
