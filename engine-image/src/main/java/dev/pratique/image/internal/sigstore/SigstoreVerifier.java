package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.image.internal.crypto.SignedTimestamp;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a signature is genuine. Whose it is, and what it says, are for the caller to
 * judge.
 *
 * @param key the key that has to have signed; null to trust the certificate authorities
 * @param pinned the certificate that has to have signed, in place of the one that comes along
 * @param hash the hash of the signature; null for SHA-256 or the one that goes with the key
 */
public record SigstoreVerifier(
    TrustMaterial trust,
    @Nullable PublicKey key,
    @Nullable X509Certificate pinned,
    @Nullable Hash hash,
    Set<Proof> required) {

  /** What has to vouch for a signature besides its key. */
  public enum Proof {
    TRANSPARENCY_LOG,
    CERTIFICATE_LOG,
    TIMESTAMP
  }

  /** Throws unless there is trust material for everything that is required. */
  public void requireTrust() {
    if (key == null && trust.certificateAuthorities().isEmpty()) {
      throw lacking("certificate authority", "roots");
    }
    if (required.contains(Proof.TRANSPARENCY_LOG) && trust.transparencyLogs().isEmpty()) {
      throw lacking("transparency log", "the log's public key, or ignore the log");
    }
    if (key == null
        && required.contains(Proof.CERTIFICATE_LOG)
        && trust.certificateLogs().isEmpty()) {
      throw lacking("certificate transparency log", "the log's public key, or ignore SCTs");
    }
  }

  /** Returns the signer's certificate, if it was an authority that made the signer trusted. */
  public Optional<SigningCertificate> verify(SignedEntity entity, Instant now) {
    X509Certificate leaf =
        pinned != null || entity.certificates().isEmpty() ? pinned : entity.certificates().get(0);
    if (key != null) {
      List<Instant> times = verifySignature(entity, key, null);
      if (leaf != null) {
        requireUnexpired(leaf, times, now);
      }
      return Optional.empty();
    }
    if (leaf == null) {
      throw rejected("no certificate found on signature");
    }
    List<Instant> times = verifySignature(entity, leaf.getPublicKey(), leaf);
    requireUnexpired(leaf, times, now);
    List<X509Certificate> path = List.of();
    for (Instant time : times.isEmpty() ? List.of(now) : times) {
      path = pathToAuthority(leaf, entity.certificates(), time);
    }
    if (required.contains(Proof.CERTIFICATE_LOG)) {
      X509Certificate issuer = path.get(Math.min(1, path.size() - 1));
      CertificateTimestamps.verify(leaf, issuer, trust.certificateLogs());
    }
    return Optional.of(new SigningCertificate(leaf));
  }

  /** Returns the times at which trusted parties saw the signature. */
  private List<Instant> verifySignature(
      SignedEntity entity, PublicKey signer, @Nullable X509Certificate certificate) {
    List<Hash> hashes =
        hash != null
            ? List.of(hash)
            : Stream.of(Signatures.usualHash(signer), Hash.SHA256).distinct().toList();
    byte[] signature = entity.content().verify(signer, hashes);
    List<Instant> stamped = stampedTimes(entity, signature);
    List<Instant> times = new ArrayList<>(stamped);
    if (required.contains(Proof.TRANSPARENCY_LOG)) {
      var signed = new LogBody.Signed(entity.content(), signature, signer, certificate);
      times.addAll(loggedTimes(entity, signed, stamped));
    }
    return times;
  }

  // A timestamp that no trusted authority made is worth nothing, but does no harm.
  private List<Instant> stampedTimes(SignedEntity entity, byte[] signature) {
    List<Instant> times = new ArrayList<>();
    ImageException problem = rejected("the signature has none");
    for (byte[] timestamp : entity.timestamps()) {
      for (Authority authority : trust.timestampAuthorities()) {
        try {
          times.add(stampedTime(timestamp, entity.content(), signature, authority));
          break;
        } catch (ImageException e) {
          problem = e;
        }
      }
    }
    if (times.isEmpty() && required.contains(Proof.TIMESTAMP)) {
      throw problem.prefixed("unable to verify RFC3161 timestamp bundle: ");
    }
    return times;
  }

  private static Instant stampedTime(
      byte[] der, SignedContent content, byte[] signature, Authority authority) {
    SignedTimestamp timestamp = SignedTimestamp.parse(der);
    // Outside bundles, cosign has the whole envelope of an attestation stamped.
    byte[] stamped =
        content instanceof DsseEnvelope envelope
            ? envelope.serialized().filter(timestamp::covers).orElse(signature)
            : signature;
    Instant time = timestamp.verify(stamped, authority.others(), authority.roots());
    if (!authority.validity().contains(time)) {
      throw rejected("the timestamp authority was not trusted at " + time);
    }
    return time;
  }

  private List<Instant> loggedTimes(
      SignedEntity entity, LogBody.Signed signed, List<Instant> stamped) {
    List<Instant> times = new ArrayList<>();
    boolean logged = false;
    ImageException problem =
        rejected(
            entity.logEntries().isEmpty()
                ? "signature not found in transparency log: it carries no log entry"
                : "the log entry is not from a trusted transparency log");
    for (LogEntry entry : entity.logEntries()) {
      for (LogKey log : trust.transparencyLogs()) {
        try {
          if (entry.isFrom(log)) {
            entry.verify(log, stamped);
            entry.body().requireRecords(signed);
            entry.signedTime().ifPresent(times::add);
            logged = true;
          }
        } catch (ImageException e) {
          problem = e;
        }
      }
    }
    if (!logged) {
      throw problem;
    }
    return times;
  }

  private static void requireUnexpired(X509Certificate leaf, List<Instant> times, Instant now) {
    if (times.isEmpty() && now.isAfter(leaf.getNotAfter().toInstant())) {
      throw rejected("expected a signed timestamp to verify an expired certificate");
    }
    times.forEach(time -> CertificateChains.requireValidAt(leaf, time));
  }

  private List<X509Certificate> pathToAuthority(
      X509Certificate leaf, List<X509Certificate> supplied, Instant time) {
    ImageException problem = rejected("no certificate authority was trusted at " + time);
    for (Authority authority : trust.certificateAuthorities()) {
      if (authority.validity().contains(time)) {
        List<X509Certificate> intermediates = new ArrayList<>(authority.others());
        intermediates.addAll(supplied);
        try {
          return CertificateChains.validate(
              leaf, intermediates, authority.roots(), time, CertificateChains.CODE_SIGNING);
        } catch (ImageException e) {
          problem = e;
        }
      }
    }
    throw problem.prefixed("cert verification failed: ");
  }

  private static ImageException lacking(String what, String remedy) {
    return unanswered(
        "no "
            + what
            + " is trusted: give the engine a Sigstore trusted root, or in the policy give "
            + remedy);
  }
}
