package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks the shape of the attestors of {@code verifyImages}; engine-image reads their keys. */
final class AttestorChecks {
  private static final List<String> SIGNERS =
      List.of("keys", "certificates", "keyless", "attestor");
  private static final List<String> ALGORITHMS = List.of("sha224", "sha256", "sha384", "sha512");

  private AttestorChecks() {}

  static void check(Field attestors, boolean isNotary) {
    attestors.elements().forEach(set -> set(set, isNotary));
  }

  private static void set(Field set, boolean isNotary) {
    List<Field> entries = set.get("entries").elements();
    if (entries.isEmpty()) {
      set.error(
          Code.MISSING_FIELD, "the attestors have no `entries`", "name who has to have signed");
    } else if (set.get("count").intOr(0) > entries.size()) {
      set.get("count")
          .error(
              Code.INVALID_VALUE,
              "`count` is more than the number of entries",
              "lower it, or remove it to ask for all");
    }
    entries.forEach(entry -> entry(entry, isNotary));
  }

  private static void entry(Field entry, boolean isNotary) {
    List<Field> signers = SIGNERS.stream().map(entry::get).filter(Field::isPresent).toList();
    if (signers.size() != 1) {
      entry.error(
          signers.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "an attestor needs exactly one signer",
          "give it one of `keys`, `certificates`, `keyless` and `attestor`");
      return;
    }
    Field signer = signers.get(0);
    if (isNotary && signer.key().startsWith("key")) {
      signer.error(
          Code.CONFLICTING_FIELDS,
          "`" + signer.key() + "` cannot be used with Notary",
          "use `certificates`");
      return;
    }
    switch (signer.key()) {
      case "keys" -> keys(signer);
      case "certificates" -> requireAny(signer, List.of("cert", "certChain"));
      case "keyless" -> keyless(signer);
      default -> set(signer, isNotary);
    }
  }

  private static void keys(Field keys) {
    requireAny(keys, List.of("publicKeys", "secret", "kms"));
    Field algorithm = keys.get("signatureAlgorithm");
    if (keys.get("publicKeys").hasContent()
        && algorithm.hasContent()
        && !ALGORITHMS.contains(algorithm.text())) {
      algorithm.error(
          Code.INVALID_VALUE,
          "`" + algorithm.text() + "` is not a signature algorithm",
          "use `sha224`, `sha256`, `sha384` or `sha512`");
    }
  }

  private static void keyless(Field keyless) {
    Field rekor = keyless.get("rekor");
    if (!rekor.get("url").hasContent()
        && (rekor.isPresent() || !keyless.get("roots").hasContent())) {
      keyless.warning(
          Code.NOT_PORTABLE,
          "Kyverno needs `rekor.url` here",
          "add it if the policy has to run there too");
    }
  }

  private static void requireAny(Field signer, List<String> names) {
    if (names.stream().noneMatch(name -> signer.get(name).hasContent())) {
      signer.error(
          Code.MISSING_FIELD,
          "`" + signer.key() + "` names nothing to verify with",
          "add one of `" + String.join("`, `", names) + "`");
    }
  }
}
