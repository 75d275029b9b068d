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
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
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
 * @param hash the hash of the signature; null for any that goes with the key
 * @param search finds the log entry of a signature that brings none
 */
public record SigstoreVerifier(
    TrustMaterial trust,
    @Nullable PublicKey key,
    @Nullable X509Certificate pinned,
    @Nullable Hash hash,
    Set<Proof> required,
    LogSearch search) {
  /** Looks in the transparency logs. What it finds is verified like any other entry. */
  @FunctionalInterface
  public interface LogSearch {
    /** Is for those who may contact no log. */
    LogSearch NONE = ids -> Optional.empty();

    /** Returns the entry that has one of the identifiers. */
    Optional<LogEntry> find(List<String> ids);
  }

  /**
   * A genuine signature.
   *
   * @param signer its certificate, if it was an authority that made the signer trusted
   * @param signedAt the earliest time at which a trusted party saw it
   * @param expiry when it stops being valid, which it does only if no such party saw it
   */
  public record Verified(
      Optional<SigningCertificate> signer, Optional<Instant> signedAt, Instant expiry) {
    private static Verified of(
        Optional<SigningCertificate> signer, List<Instant> times, List<X509Certificate> path) {
      return new Verified(
          signer,
          times.stream().min(Comparator.naturalOrder()),
          times.isEmpty() ? CertificateChains.expiry(path) : Instant.MAX);
    }
  }

  /** What has to vouch for a signature besides its key. */
  public enum Proof {
    TRANSPARENCY_LOG,
    CERTIFICATE_LOG,
    TIMESTAMP
  }

  /** Throws unless there is trust material for everything that is required. */
  public void requireTrust() {
    Optional<String> lack = whatLacks(trust, key != null, required);
    if (lack.isPresent()) {
      throw unanswered(lack.get());
    }
  }

  /** Returns what the trust material lacks for these proofs, and how to mend that. */
  public static Optional<String> whatLacks(
      TrustMaterial trust, boolean hasKey, Set<Proof> required) {
    if (!hasKey && trust.certificateAuthorities().isEmpty()) {
      return lacking("certificate authority", "roots");
    }
    if (required.contains(Proof.TRANSPARENCY_LOG) && trust.transparencyLogs().isEmpty()) {
      return lacking("transparency log", "the log's public key, or ignore the log");
    }
    if (!hasKey && required.contains(Proof.CERTIFICATE_LOG) && trust.certificateLogs().isEmpty()) {
      return lacking("certificate transparency log", "the log's public key, or ignore SCTs");
    }
    return Optional.empty();
  }

  public Verified verify(SignedEntity entity, Instant now) {
    X509Certificate leaf =
        pinned != null || entity.certificates().isEmpty() ? pinned : entity.certificates().get(0);
    if (key != null) {
      List<Instant> times = verifySignature(entity, key, null);
      if (leaf != null) {
        requireUnexpired(leaf, times, now);
      }
      return Verified.of(Optional.empty(), times, Stream.ofNullable(leaf).toList());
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
    return Verified.of(Optional.of(new SigningCertificate(leaf)), times, path);
  }

  /** Returns the times at which trusted parties saw the signature. */
  private List<Instant> verifySignature(
      SignedEntity entity, PublicKey signer, @Nullable X509Certificate certificate) {
    byte[] signature = entity.content().verify(signer, hashes(signer));
    List<Instant> stamped = stampedTimes(entity, signature);
    List<Instant> times = new ArrayList<>(stamped);
    if (required.contains(Proof.TRANSPARENCY_LOG)) {
      var signed = new LogBody.Signed(entity.content(), signature, signer, certificate);
      times.addAll(loggedTimes(entity, signed, stamped));
    }
    return times;
  }

  private List<Hash> hashes(PublicKey signer) {
    if (hash != null) {
      return List.of(hash);
    }
    return signer instanceof RSAPublicKey
        ? List.of(Hash.SHA256, Hash.SHA384, Hash.SHA512)
        : Stream.of(Signatures.usualHash(signer), Hash.SHA256).distinct().toList();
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
    SignedTimestamp.Verified verified =
        timestamp.verify(stamped, authority.others(), authority.roots());
    if (!authority.endsOn(verified.path())) {
      throw rejected("the timestamp is not signed by a trusted timestamp authority");
    }
    Instant time = verified.time();
    if (!authority.validity().contains(time)) {
      throw rejected("the timestamp authority was not trusted at " + time);
    }
    return time;
  }

  private List<Instant> loggedTimes(
      SignedEntity entity, LogBody.Signed signed, List<Instant> stamped) {
    List<Instant> times = new ArrayList<>();
    boolean logged = false;
    List<LogEntry> entries =
        entity.logEntries().isEmpty()
            ? search.find(signed.entryIds()).stream().toList()
            : entity.logEntries();
    ImageException problem =
        rejected(
            entries.isEmpty()
                ? "signature not found in transparency log: it carries no log entry"
                : "the log entry is not from a trusted transparency log");
    for (LogEntry entry : entries) {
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
        // A signature may not bring a sibling of the intermediate that is trusted.
        List<X509Certificate> intermediates =
            authority.others().isEmpty() ? supplied : authority.others();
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

  private static Optional<String> lacking(String what, String remedy) {
    return Optional.of(
        "no "
            + what
            + " is trusted: give the engine a Sigstore trusted root, or in the policy give "
            + remedy);
  }
}
