package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks {@code verifyImages}. */
final class ImageChecks {
  private ImageChecks() {}

  static void check(Field rule) {
    Field extractors = rule.get("imageExtractors");
    List<Field> verifications = rule.get("verifyImages").elements();
    if (extractors.isPresent() && verifications.isEmpty()) {
      extractors.error(
          Code.CONFLICTING_FIELDS, "`imageExtractors` is only for `verifyImages`", "remove it");
    }
    String action = rule.root().get("spec").get("validationFailureAction").text();
    for (Field verification : verifications) {
      action = verification.get("failureAction").textOr(action);
      for (String name : List.of("image", "imageReferences")) {
        VariableChecks.forbid(
            verification.get(name),
            "an image reference",
            "use a wildcard, and narrow it with `preconditions`");
      }
      if (!verification.get("image").hasContent()) {
        Shapes.require(
            verification, "imageReferences", "the entry", "write `[\"*\"]` for all images");
      }
      boolean isNotary = verification.get("type").text().equals("Notary");
      AttestorChecks.check(verification.get("attestors"), isNotary);
      if (verification.get("mutateDigest").booleanOr(true)) {
        pinning(verification, action, extractors);
      }
      for (Field attestation : verification.get("attestations").elements()) {
        AttestorChecks.check(attestation.get("attestors"), isNotary);
        if (attestation.get("predicateType").hasContent()) {
          attestation
              .get("predicateType")
              .warning(Code.DEPRECATED, "`predicateType` is deprecated", "rename it to `type`");
        }
        attestation.get("conditions").elements().forEach(ConditionChecks::adviseOnOperators);
      }
    }
  }

  private static void pinning(Field verification, String action, Field extractors) {
    String help = "set `mutateDigest: false`";
    if (!action.equalsIgnoreCase("Enforce")) {
      verification.error(
          Code.CONFLICTING_FIELDS,
          "a rule that only audits cannot pin digests",
          help + ", or `failureAction: Enforce`");
    }
    if (extractors.json().findValues("jmesPath").stream()
        .anyMatch(text -> !text.asText("").isEmpty())) {
      verification.error(
          Code.CONFLICTING_FIELDS,
          "an image that comes out of a `jmesPath` cannot be pinned",
          help);
    }
  }
}
