package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks the shape of the attestors of {@code verifyImages}; engine-image reads their keys. */
final class AttestorChecks {
  private static final List<String> ALGORITHMS = List.of("sha224", "sha256", "sha384", "sha512");

  private AttestorChecks() {}

  static void check(List<AttestorSet> attestors, boolean isNotary) {
    attestors.forEach(set -> set(set, isNotary));
  }

  private static void set(AttestorSet set, boolean isNotary) {
    if (set.entries().isEmpty()) {
      set.source()
          .error(
              Code.MISSING_FIELD, "the attestors have no `entries`", "name who has to have signed");
    } else if (set.count().intOr(0) > set.entries().size()) {
      set.count()
          .error(
              Code.INVALID_VALUE,
              "`count` is more than the number of entries",
              "lower it, or remove it to ask for all");
    }
    set.entries().forEach(entry -> entry(entry, isNotary));
  }

  private static void entry(AttestorSet.Attestor entry, boolean isNotary) {
    long signers =
        Stream.of(entry.keys(), entry.certificates(), entry.keyless(), entry.nested())
            .filter(Optional::isPresent)
            .count();
    Optional<Field> forCosign =
        entry
            .keys()
            .map(AttestorSet.Keys::source)
            .or(() -> entry.keyless().map(AttestorSet.Keyless::source));
    if (signers != 1) {
      entry
          .source()
          .error(
              signers == 0 ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
              "an attestor needs exactly one signer",
              "give it one of `keys`, `certificates`, `keyless` and `attestor`");
    } else if (isNotary && forCosign.isPresent()) {
      forCosign
          .get()
          .error(
              Code.CONFLICTING_FIELDS,
              "`" + forCosign.get().key() + "` cannot be used with Notary",
              "use `certificates`");
    } else {
      entry.keys().ifPresent(AttestorChecks::keys);
      entry.certificates().ifPresent(AttestorChecks::certificates);
      entry.keyless().ifPresent(AttestorChecks::keyless);
      entry.nested().ifPresent(nested -> set(nested, isNotary));
    }
  }

  private static void keys(AttestorSet.Keys keys) {
    if (!keys.publicKeys().hasContent() && keys.secret().isEmpty() && !keys.kms().hasContent()) {
      reportEmpty(keys.source(), "`publicKeys`, `secret`, `kms`");
    }
    Field algorithm = keys.signatureAlgorithm();
    if (keys.publicKeys().hasContent()
        && algorithm.hasContent()
        && !ALGORITHMS.contains(algorithm.text())) {
      algorithm.error(
          Code.INVALID_VALUE,
          "`" + algorithm.text() + "` is not a signature algorithm",
          "use `sha224`, `sha256`, `sha384` or `sha512`");
    }
  }

  private static void certificates(AttestorSet.Certificates certificates) {
    if (!certificates.cert().hasContent() && !certificates.certChain().hasContent()) {
      reportEmpty(certificates.source(), "`cert`, `certChain`");
    }
  }

  private static void keyless(AttestorSet.Keyless keyless) {
    AttestorSet.Rekor rekor = keyless.rekor();
    if (!rekor.url().hasContent()
        && (rekor.source().isPresent() || !keyless.roots().hasContent())) {
      keyless
          .source()
          .warning(
              Code.NOT_PORTABLE,
              "Kyverno needs `rekor.url` here",
              "add it if the policy has to run there too");
    }
  }

  private static void reportEmpty(Field signer, String choices) {
    signer.error(
        Code.MISSING_FIELD,
        "`" + signer.key() + "` names nothing to verify with",
        "add one of " + choices);
  }
}
