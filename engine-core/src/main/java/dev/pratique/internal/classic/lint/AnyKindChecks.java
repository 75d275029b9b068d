package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** Checks a rule for the kind {@code *}, which can rely on nothing but {@code metadata}. */
final class AnyKindChecks {
  private AnyKindChecks() {}

  static void check(Field kind, RuleSpec rule, boolean background) {
    if (background) {
      kind.error(
          Code.NEEDS_ADMISSION,
          "background processing cannot go through every kind",
          "set `spec.background: false`, or name the kinds");
    }
    if (kind.parent().json().size() > 1) {
      kind.error(
          Code.CONFLICTING_FIELDS, "`*` cannot be listed with other kinds", "remove the others");
    }
    if (rule.body() instanceof GenerationSpec generation) {
      conflict(kind, generation.source());
    } else if (rule.body() instanceof RuleSpec.ImageVerification images) {
      conflict(kind, images.source());
    } else if (rule.body() instanceof ValidationSpec validation) {
      validation(kind, validation.check());
    } else if (rule.body() instanceof MutationSpec mutation) {
      patch(mutation.patch());
    }
  }

  private static void validation(Field kind, CheckSpec check) {
    check.patterns().forEach(AnyKindChecks::tree);
    if (check instanceof CheckSpec.ForEach loops && !loops.entries().isEmpty()) {
      conflict(kind, loops.source());
    } else if (check instanceof CheckSpec.Deny deny && deny.conditions().isBareList()) {
      // Kyverno does not look under `any` and `all`.
      for (ConditionSpec condition : deny.conditions().all()) {
        String key = condition.key().text();
        boolean aboutRequest = key.contains("request.") || key.contains("serviceAccountName");
        if (!key.contains("request.object.metadata.")
            && (!aboutRequest || key.contains("request.object.spec"))) {
          beyondMetadata(condition.key());
        }
      }
    }
  }

  /** Kyverno looks into a JSON Patch only if it is written as JSON. */
  private static void patch(PatchSpec patch) {
    Field source = patch.source();
    if (patch instanceof PatchSpec.Merge) {
      tree(source);
    } else if (patch instanceof PatchSpec.Operations
        && source.text().stripLeading().startsWith("[")
        && MutationChecks.paths(source).stream().anyMatch(path -> !path.startsWith("/metadata"))) {
      beyondMetadata(source);
    }
  }

  private static void tree(Field tree) {
    tree.entries().stream()
        .filter(entry -> !entry.key().equals("metadata"))
        .forEach(AnyKindChecks::beyondMetadata);
  }

  private static void conflict(Field kind, Field part) {
    kind.error(
        Code.CONFLICTING_FIELDS,
        "`*` cannot be used together with `" + part.key() + "`",
        "name the kinds");
  }

  private static void beyondMetadata(Field field) {
    field.error(
        Code.CONFLICTING_FIELDS,
        "a rule for the kind `*` can only deal with `metadata`",
        "name the kinds");
  }
}
