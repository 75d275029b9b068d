package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.FailureActionSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Checks the failure action of a policy or a rule, and its overrides. */
final class ActionChecks {
  private ActionChecks() {}

  static void check(FailureActionSpec stated, PolicyBounds bounds) {
    spelling(stated.action());
    List<String> enforced = new ArrayList<>();
    List<String> audited = new ArrayList<>();
    for (FailureActionSpec.ActionOverride override : stated.overrides()) {
      spelling(override.action());
      if (!override.action().isPresent()) {
        override
            .source()
            .warning(Code.SUSPICIOUS, "the override has no effect", "give it an `action`");
      }
      for (Field namespace : override.namespaces().items()) {
        if (!bounds.isNamespaced()) {
          overlap(namespace, override.enforces() ? audited : enforced);
        }
        (override.enforces() ? enforced : audited).add(namespace.text());
      }
    }
  }

  private static void overlap(Field namespace, List<String> withOtherAction) {
    String own = namespace.text();
    withOtherAction.stream()
        .filter(other -> Wildcard.matches(own, other) || Wildcard.matches(other, own))
        .findFirst()
        .ifPresent(
            other ->
                namespace.error(
                    Code.CONFLICTING_FIELDS,
                    "`" + own + "` overlaps `" + other + "`, which has the other action",
                    "give each namespace one action"));
  }

  private static void spelling(Field action) {
    String text = action.text();
    if (text.equals("audit") || text.equals("enforce")) {
      action.warning(
          Code.DEPRECATED,
          "`" + text + "` is deprecated",
          "write `" + text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1) + "`");
    }
  }
}
