package dev.pratique.image.internal.revocation;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Pem;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.ocsp.BasicOCSPResp;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.CertificateStatus;
import org.bouncycastle.cert.ocsp.OCSPException;
import org.bouncycastle.cert.ocsp.OCSPReqBuilder;
import org.bouncycastle.cert.ocsp.OCSPResp;
import org.bouncycastle.cert.ocsp.RevokedStatus;
import org.bouncycastle.cert.ocsp.SingleResp;
import org.bouncycastle.operator.DigestCalculatorProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;

/** One question to an OCSP responder. */
final class OcspQuery {
  static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final int MAX_REPLY_BYTES = 64 << 10;

  /** A responder that hangs has to leave time for the next source. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final String OCSP_SIGNING = "1.3.6.1.5.5.7.3.9";

  private OcspQuery() {}

  static boolean isRevoked(
      String address,
      X509CertificateHolder subject,
      X509Certificate issuer,
      Instant now,
      Revocation.Download download)
      throws IOException, GeneralSecurityException, OCSPException, OperatorCreationException {
    DigestCalculatorProvider hashes = new JcaDigestCalculatorProviderBuilder().build();
    X509CertificateHolder authority = new JcaX509CertificateHolder(issuer);
    // SHA-1 only names the issuer here, and is the one hash that every responder takes.
    CertificateID id =
        new CertificateID(
            hashes.get(CertificateID.HASH_SHA1), authority, subject.getSerialNumber());
    String query =
        Base64.getEncoder()
            .encodeToString(new OCSPReqBuilder().addRequest(id).build().getEncoded());
    OCSPResp reply =
        new OCSPResp(
            download.get(
                address + (address.endsWith("/") ? "" : "/") + URLEncoder.encode(query, UTF_8),
                MAX_REPLY_BYTES,
                PATIENCE));
    if (reply.getStatus() != OCSPResp.SUCCESSFUL
        || !(reply.getResponseObject() instanceof BasicOCSPResp signed)) {
      throw unanswered("it declined to answer, with status " + reply.getStatus());
    }
    if (!isSignedFor(issuer, signed, now, download)) {
      throw unanswered("its reply is not signed for the certificate's issuer");
    }
    for (SingleResp answer : signed.getResponses()) {
      if (answer.getCertID().getSerialNumber().equals(subject.getSerialNumber())
          && answer.getCertID().matchesIssuer(authority, hashes)) {
        return isRevoked(answer, now);
      }
    }
    throw unanswered("its reply is about another certificate");
  }

  private static boolean isRevoked(SingleResp answer, Instant now) {
    if (answer.getCertStatus() instanceof RevokedStatus) {
      return true;
    }
    if (!Objects.equals(answer.getCertStatus(), CertificateStatus.GOOD)) {
      throw unanswered("it does not know the certificate");
    }
    Instant from = answer.getThisUpdate().toInstant();
    // A reply that announces no next one claims to be made on the spot.
    Instant until =
        answer.getNextUpdate() == null ? from.plus(CLOCK_SKEW) : answer.getNextUpdate().toInstant();
    if (now.isAfter(until) || from.isAfter(now.plus(CLOCK_SKEW))) {
      throw unanswered("its reply is not current");
    }
    return false;
  }

  /** The issuer signs itself, or certifies a responder for that purpose. */
  private static boolean isSignedFor(
      X509Certificate issuer, BasicOCSPResp reply, Instant now, Revocation.Download download)
      throws IOException {
    if (isSignedBy(issuer, reply)) {
      return true;
    }
    for (X509CertificateHolder embedded : reply.getCerts()) {
      X509Certificate responder = Pem.certificate(embedded.getEncoded());
      if (CertificateChains.isIssuedBy(responder, issuer)
          && CertificateChains.isValidAt(responder, now)
          && CertificateChains.extendedUsages(responder).contains(OCSP_SIGNING)
          && isSignedBy(responder, reply)) {
        if (Revocation.isResponderRevoked(embedded, issuer, now, download)) {
          throw unanswered("its own certificate is revoked");
        }
        return true;
      }
    }
    return false;
  }

  private static boolean isSignedBy(X509Certificate signer, BasicOCSPResp reply) {
    try {
      return reply.isSignatureValid(
          new JcaContentVerifierProviderBuilder().build(signer.getPublicKey()));
    } catch (OCSPException | OperatorCreationException e) {
      return false;
    }
  }
}
