package dev.pratique.internal.classic.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * Attestors of which some number have to have signed. Each of their texts may hold variables.
 *
 * @param count how many; all, if it is left out or zero
 */
public record AttestorSet(Field source, Field count, List<Attestor> entries) {

  /**
   * One entry of a set. A valid one has exactly one of keys, certificates, a keyless identity and a
   * nested set.
   *
   * @param annotations a map that the signature has to hold
   */
  public record Attestor(
      Field source,
      Optional<Keys> keys,
      Optional<Certificates> certificates,
      Optional<Keyless> keyless,
      Optional<AttestorSet> nested,
      Field annotations,
      Field repository,
      Field signatureAlgorithm) {
    /** Reads an entry that other fields of a rule stand for, or that inherits from them. */
    public static Attestor at(Field place, JsonNode entry) {
      return read(place.rewritten(entry));
    }

    private static Attestor read(Field entry) {
      return new Attestor(
          entry,
          Fields.ifPresent(entry.get("keys"), Keys::read),
          Fields.ifPresent(entry.get("certificates"), Certificates::read),
          Fields.ifPresent(entry.get("keyless"), Keyless::read),
          Fields.ifPresent(entry.get("attestor"), AttestorSet::read),
          entry.get("annotations"),
          entry.get("repository"),
          entry.get("signatureAlgorithm"));
    }
  }

  /** Public keys: in the policy, in a Secret or in a key service. */
  public record Keys(
      Field source,
      Field publicKeys,
      Field kms,
      Optional<SecretName> secret,
      Field signatureAlgorithm,
      Rekor rekor,
      CertificateLog ctlog) {
    private static Keys read(Field keys) {
      Field secret = keys.get("secret");
      return new Keys(
          keys,
          keys.get("publicKeys"),
          keys.get("kms"),
          secret.hasContent()
              ? Optional.of(new SecretName(secret, secret.get("namespace"), secret.get("name")))
              : Optional.empty(),
          keys.get("signatureAlgorithm"),
          Rekor.read(keys),
          CertificateLog.read(keys));
    }
  }

  /** The Secret that holds a key. */
  public record SecretName(Field source, Field namespace, Field name) {}

  /** A signing certificate, or the chain that it has to come from. */
  public record Certificates(
      Field source, Field cert, Field certChain, Rekor rekor, CertificateLog ctlog) {
    private static Certificates read(Field certificates) {
      return new Certificates(
          certificates,
          certificates.get("cert"),
          certificates.get("certChain"),
          Rekor.read(certificates),
          CertificateLog.read(certificates));
    }
  }

  /** The identity in a short-lived certificate. */
  public record Keyless(
      Field source,
      Field issuer,
      Field issuerRegExp,
      Field subject,
      Field subjectRegExp,
      Field roots,
      Field additionalExtensions,
      Rekor rekor,
      CertificateLog ctlog) {
    private static Keyless read(Field keyless) {
      return new Keyless(
          keyless,
          keyless.get("issuer"),
          keyless.get("issuerRegExp"),
          keyless.get("subject"),
          keyless.get("subjectRegExp"),
          keyless.get("roots"),
          keyless.get("additionalExtensions"),
          Rekor.read(keyless),
          CertificateLog.read(keyless));
    }
  }

  /** A signer's transparency log. If it was left out, its source is not present. */
  public record Rekor(Field source, Field url, Field pubkey, boolean ignoresLog) {
    private static Rekor read(Field signer) {
      Field rekor = signer.get("rekor");
      return new Rekor(
          rekor, rekor.get("url"), rekor.get("pubkey"), rekor.get("ignoreTlog").booleanOr(false));
    }
  }

  /** A signer's {@code ctlog}. If it was left out, its source is not present. */
  public record CertificateLog(Field source, Field pubkey, Field tsaCertChain, boolean ignoresSct) {
    private static CertificateLog read(Field signer) {
      Field log = signer.get("ctlog");
      return new CertificateLog(
          log, log.get("pubkey"), log.get("tsaCertChain"), log.get("ignoreSCT").booleanOr(false));
    }
  }

  static List<AttestorSet> readAll(Field owner) {
    return Fields.each(owner.get("attestors"), AttestorSet::read);
  }

  private static AttestorSet read(Field set) {
    return new AttestorSet(set, set.get("count"), Fields.each(set.get("entries"), Attestor::read));
  }
}
