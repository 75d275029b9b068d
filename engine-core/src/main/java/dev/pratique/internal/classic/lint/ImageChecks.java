package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.ImageExtractorSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks {@code verifyImages}. */
final class ImageChecks {
  private ImageChecks() {}

  static void check(RuleSpec rule, String policyAction) {
    if (rule.imageExtractorMap().isPresent() && rule.imageChecks().isEmpty()) {
      rule.imageExtractorMap()
          .error(
              Code.CONFLICTING_FIELDS, "`imageExtractors` is only for `verifyImages`", "remove it");
    }
    String action = policyAction;
    for (ImageCheckSpec entry : rule.imageChecks()) {
      action = entry.failureAction().textOr(action);
      for (Field references : List.of(entry.image(), entry.imageReferences().source())) {
        VariableChecks.forbid(
            references, "an image reference", "use a wildcard, and narrow it with `preconditions`");
      }
      if (!entry.image().hasContent()) {
        CommonChecks.require(
            entry.imageReferences().source(), "the entry", "write `[\"*\"]` for all images");
      }
      boolean isNotary = entry.type().text().equals("Notary");
      AttestorChecks.check(entry.attestors(), isNotary);
      if (entry.mutatesDigest()) {
        pinning(entry.source(), action, rule.imageExtractors());
      }
      for (ImageCheckSpec.Attestation attestation : entry.attestations()) {
        AttestorChecks.check(attestation.attestors(), isNotary);
        if (attestation.predicateType().hasContent()) {
          attestation
              .predicateType()
              .warning(Code.DEPRECATED, "`predicateType` is deprecated", "rename it to `type`");
        }
        attestation.conditions().forEach(ConditionChecks::adviseOnOperators);
      }
    }
  }

  private static void pinning(Field entry, String action, List<ImageExtractorSpec> extractors) {
    String help = "set `mutateDigest: false`";
    if (!action.equalsIgnoreCase("Enforce")) {
      entry.error(
          Code.CONFLICTING_FIELDS,
          "a rule that only audits cannot pin digests",
          help + ", or `failureAction: Enforce`");
    }
    if (extractors.stream()
        .flatMap(kind -> kind.paths().stream())
        .anyMatch(path -> path.jmesPath().hasContent())) {
      entry.error(
          Code.CONFLICTING_FIELDS,
          "an image that comes out of a `jmesPath` cannot be pinned",
          help);
    }
  }
}
