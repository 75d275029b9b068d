package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.validate.pattern.Anchor;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/** Checks {@code validate}. */
final class ValidationChecks {
  private static final List<String> FORMS =
      List.of(
          "pattern", "anyPattern", "deny", "foreach", "podSecurity", "cel", "manifests", "assert");

  private ValidationChecks() {}

  static void check(Field validate) {
    Shapes.atMostOne(validate, FORMS, "put it in a rule of its own");
    List<Field> patterns = new ArrayList<>(validate.get("anyPattern").elements());
    patterns.add(validate.get("pattern"));
    for (Field pattern : patterns) {
      TreeChecks.forEachAnchor(pattern, ValidationChecks::anchor);
      TreeChecks.requireTextLabels(pattern);
    }
    ConditionChecks.check(validate.get("deny").get("conditions"));
    List<Field> loops = validate.get("foreach").elements();
    loops.forEach(ValidationChecks::loop);
    loops.stream()
        .map(loop -> loop.get("pattern"))
        .filter(Field::isPresent)
        .findFirst()
        .ifPresent(TreeChecks::requireTextLabels);
    Field standard = validate.get("podSecurity");
    for (Field exclusion : standard.get("exclude").elements()) {
      ExclusionChecks.check(exclusion, standard.get("level").text(), Field::error);
    }
  }

  private static void loop(Field loop) {
    Shapes.atMostOne(loop, FORMS, "put it in an entry of its own");
    ConditionChecks.adviseOnOperators(loop.get("preconditions"));
    ConditionChecks.adviseOnOperators(loop.get("deny").get("conditions"));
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
