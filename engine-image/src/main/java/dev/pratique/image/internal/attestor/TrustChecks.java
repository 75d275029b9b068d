package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.JsonText;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reports at load the attestors that would trust nobody, or more than their author meant. */
public final class TrustChecks {
  private static final List<String> SET_FIELDS = List.of("count", "entries");
  private static final List<String> ENTRY_FIELDS =
      List.of(
          "annotations",
          "attestor",
          "certificates",
          "keyless",
          "keys",
          "repository",
          "signatureAlgorithm");
  private static final Map<String, List<String>> PART_FIELDS =
      Map.of(
          "certificates", List.of("cert", "certChain", "ctlog", "rekor"),
          "keyless",
              List.of(
                  "additionalExtensions",
                  "ctlog",
                  "issuer",
                  "issuerRegExp",
                  "rekor",
                  "roots",
                  "subject",
                  "subjectRegExp"),
          "keys", List.of("ctlog", "kms", "publicKeys", "rekor", "secret", "signatureAlgorithm"),
          "ctlog", List.of("ignoreSCT", "pubkey", "tsaCertChain"),
          "rekor", List.of("ignoreTlog", "pubkey", "url"),
          "secret", List.of("name", "namespace"));

  private TrustChecks() {}

  public static void check(List<AttestorSet> sets, String type) {
    sets.forEach(set -> checkSet(set, type));
  }

  private static void checkSet(AttestorSet set, String type) {
    for (AttestorSet.Attestor entry : set.entries()) {
      if (entry.nested().isPresent()) {
        AttestorSet nested = entry.nested().get();
        // The schema leaves nested sets open.
        rejectUnknown(nested.source(), SET_FIELDS);
        nested.entries().forEach(inner -> rejectUnknown(inner.source(), ENTRY_FIELDS));
        checkSet(nested, type);
      } else {
        checkEntry(entry, type);
      }
    }
  }

  private static void checkEntry(AttestorSet.Attestor entry, String type) {
    Field signer = entry.source().get(Attestors.kind(entry));
    if (type.equals(Attestors.COSIGN)
        && entry.keyless().filter(TrustChecks::namesNobody).isPresent()) {
      signer.warning(
          Code.MISSING_FIELD,
          "`keyless` names no signer, so anybody's signature satisfies it",
          "give a `subject` and an `issuer`");
    }
    String written = JsonText.write(entry.source().json());
    if (signer.hasContent() && !written.contains("{{") && !written.contains("$(")) {
      try {
        Attestors.ofEntry(entry, type, false);
      } catch (ImageException e) {
        // Kyverno loads such a policy, and fails each image.
        signer.warning(Code.INVALID_VALUE, e.getMessage(), "nothing can satisfy this attestor");
      }
    }
  }

  private static boolean namesNobody(AttestorSet.Keyless keyless) {
    return Stream.of(
            keyless.subject(),
            keyless.subjectRegExp(),
            keyless.additionalExtensions(),
            keyless.roots())
        .noneMatch(Field::hasContent);
  }

  private static void rejectUnknown(Field parent, List<String> known) {
    for (Field field : parent.entries()) {
      if (!known.contains(field.key())) {
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field of a nested attestor",
            "use " + String.join(", ", known));
      } else if (PART_FIELDS.containsKey(field.key())) {
        rejectUnknown(field, PART_FIELDS.get(field.key()));
      }
    }
  }
}
