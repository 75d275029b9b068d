package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks {@code validate}. */
final class ValidationChecks {
  private ValidationChecks() {}

  static void check(ValidationSpec validation, PolicyBounds bounds) {
    ActionChecks.check(validation.failureAction(), bounds);
    CheckSpec check = validation.check();
    for (Field pattern : check.patterns()) {
      TreeChecks.forEachAnchor(pattern, ValidationChecks::anchor);
      TreeChecks.requireTextLabels(pattern);
    }
    if (check instanceof CheckSpec.Deny deny) {
      ConditionChecks.check(deny.conditions());
    } else if (check instanceof CheckSpec.ForEach loops) {
      loops(loops.entries());
    } else if (check instanceof CheckSpec.Assert) {
      check
          .source()
          .warning(
              Code.NOT_PORTABLE,
              "Kyverno 1.19 no longer evaluates `assert`, and refuses a rule with nothing else",
              "use `pattern`, `deny` or `cel` if the policy has to run there too");
    } else if (check instanceof PodSecuritySpec standard) {
      standard
          .exclusions()
          .forEach(exclusion -> ExclusionChecks.checkInRule(exclusion, standard.level()));
    }
  }

  /** Kyverno checks little inside loops, and the labels of only the first pattern. */
  private static void loops(List<CheckSpec.ForEach.Entry> entries) {
    for (CheckSpec.ForEach.Entry entry : entries) {
      ConditionChecks.adviseOnOperators(entry.loop().preconditions());
      if (entry.body() instanceof CheckSpec.Deny deny) {
        ConditionChecks.adviseOnOperators(deny.conditions());
      }
    }
    entries.stream()
        .map(CheckSpec.ForEach.Entry::body)
        .filter(CheckSpec.Pattern.class::isInstance)
        .findFirst()
        .ifPresent(pattern -> TreeChecks.requireTextLabels(pattern.source()));
  }

  private static void anchor(Field field, Anchor.Kind kind) {
    if (kind == Anchor.Kind.ADD_IF_ABSENT) {
      field.error(
          Code.INVALID_PATTERN,
          "`" + field.key() + "` is an anchor for mutations",
          "write `=(...)` to check a field only if it is there");
    } else if (kind == Anchor.Kind.EXISTENCE && !(field.json().isArray() && field.hasContent())) {
      field.error(
          Code.INVALID_PATTERN,
          "`" + field.key() + "` needs a list with a pattern in it",
          "start the pattern with `-`");
    }
  }
}
