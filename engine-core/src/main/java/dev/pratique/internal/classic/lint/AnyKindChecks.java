package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/** Checks a rule for the kind {@code *}, which can rely on nothing but {@code metadata}. */
final class AnyKindChecks {
  private AnyKindChecks() {}

  static void check(Field kind, Field rule) {
    if (rule.root().get("spec").get("background").booleanOr(true)) {
      kind.error(
          Code.NEEDS_ADMISSION,
          "background processing cannot go through every kind",
          "set `spec.background: false`, or name the kinds");
    }
    if (kind.parent().json().size() > 1) {
      kind.error(
          Code.CONFLICTING_FIELDS, "`*` cannot be listed with other kinds", "remove the others");
    }
    Field validate = rule.get("validate");
    for (Field part :
        List.of(rule.get("generate"), rule.get("verifyImages"), validate.get("foreach"))) {
      if (part.hasContent()) {
        kind.error(
            Code.CONFLICTING_FIELDS,
            "`*` cannot be used together with `" + part.key() + "`",
            "name the kinds");
      }
    }
    List<Field> trees = new ArrayList<>(validate.get("anyPattern").elements());
    trees.add(validate.get("pattern"));
    trees.add(rule.get("mutate").get("patchStrategicMerge"));
    for (Field tree : trees) {
      tree.entries().stream()
          .filter(entry -> !entry.key().equals("metadata"))
          .forEach(AnyKindChecks::beyondMetadata);
    }
    Field patch = rule.get("mutate").get("patchesJson6902");
    // Kyverno looks only at a patch that is written as JSON.
    if (patch.text().stripLeading().startsWith("[")
        && MutationChecks.paths(patch).stream().anyMatch(path -> !path.startsWith("/metadata"))) {
      beyondMetadata(patch);
    }
    for (Field condition : validate.get("deny").get("conditions").elements()) {
      String key = condition.get("key").text();
      boolean aboutRequest = key.contains("request.") || key.contains("serviceAccountName");
      if (!key.contains("request.object.metadata.")
          && (!aboutRequest || key.contains("request.object.spec"))) {
        beyondMetadata(condition.get("key"));
      }
    }
  }

  private static void beyondMetadata(Field field) {
    field.error(
        Code.CONFLICTING_FIELDS,
        "a rule for the kind `*` can only deal with `metadata`",
        "name the kinds");
  }
}
