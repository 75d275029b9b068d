package dev.pratique.image.internal.attestor;

import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.syntax.Code;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.value.JsonText;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reports at load what is wrong with attestors. Kyverno loads such policies, so these warn. */
public final class AttestorChecks {
  private static final Set<String> SET_FIELDS = Set.of("count", "entries");
  private static final Set<String> ENTRY_FIELDS =
      Set.of(
          "annotations",
          "attestor",
          "certificates",
          "keyless",
          "keys",
          "repository",
          "signatureAlgorithm");

  private AttestorChecks() {}

  public static void check(Field sets, String type) {
    sets.elements().forEach(set -> checkSet(set, type));
  }

  private static void checkSet(Field set, String type) {
    for (Field entry : set.get("entries").elements()) {
      Field nested = entry.get("attestor");
      if (nested.isPresent()) {
        // The schema leaves nested sets open, and an entry that is misread would trust anybody.
        rejectUnknown(nested, SET_FIELDS);
        nested.get("entries").elements().forEach(inner -> rejectUnknown(inner, ENTRY_FIELDS));
        checkSet(nested, type);
      } else {
        checkEntry(entry, type);
      }
    }
  }

  private static void checkEntry(Field entry, String type) {
    String kind = Attestors.kind(entry.json());
    Field keyless = entry.get("keyless");
    if ((kind.isEmpty() || kind.equals("keyless"))
        && type.equals(Attestors.COSIGN)
        && Stream.of("subject", "subjectRegExp", "additionalExtensions", "roots")
            .noneMatch(name -> keyless.get(name).hasContent())) {
      entry.warning(
          Code.MISSING_FIELD,
          "this attestor names no signer, so anybody's keyless signature satisfies it",
          "give `keys`, `certificates`, or `keyless` with a `subject`");
    }
    String written = JsonText.write(entry.json());
    if (written.contains("{{") || written.contains("$(")) {
      return;
    }
    try {
      Attestors.ofEntry(entry.json(), type, false);
    } catch (ImageException e) {
      (kind.isEmpty() ? entry : entry.get(kind))
          .warning(Code.INVALID_VALUE, e.getMessage(), "nothing can satisfy this attestor");
    }
  }

  private static void rejectUnknown(Field parent, Set<String> known) {
    for (Field field : parent.entries()) {
      if (!known.contains(field.key())) {
        field.error(
            Code.UNKNOWN_FIELD,
            "`" + field.key() + "` is not a field of a nested attestor",
            "use " + String.join(", ", new TreeSet<>(known)));
      }
    }
  }
}
