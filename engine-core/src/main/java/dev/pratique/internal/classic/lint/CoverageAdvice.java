package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import java.util.List;
import java.util.Locale;

/** Warns about rules that are likely to miss requests which their author means to cover. */
final class CoverageAdvice {
  private CoverageAdvice() {}

  static void give(RuleSpec rule, boolean background) {
    List<Field> kinds = rule.match().kinds();
    kinds.forEach(CoverageAdvice::kind);
    rule.validation().ifPresent(validation -> validation(validation.check(), kinds, background));
    PatchSpec patch = rule.mutation().map(MutationSpec::patch).orElse(null);
    if (patch instanceof PatchSpec.Merge && !rule.hasTargets()) {
      subresources(patch.source(), kinds);
    } else if (patch instanceof PatchSpec.Operations
        && rule.match().direct().kinds().values().contains("Pod")) {
      patch
          .source()
          .warning(
              Code.SUSPICIOUS,
              "a JSON Patch changes Pods, but not the controllers that made them",
              "use `patchStrategicMerge`, or match the controllers");
    }
  }

  private static void validation(CheckSpec check, List<Field> kinds, boolean background) {
    Field source = check.source();
    if (check instanceof CheckSpec.Pattern || check instanceof CheckSpec.AnyPattern) {
      subresources(source, kinds);
    }
    if ((check instanceof CheckSpec.AnyPattern || check instanceof CheckSpec.ForEach)
        && source.json().isArray()
        && !source.hasContent()) {
      source.warning(
          Code.SUSPICIOUS,
          "`" + source.key() + "` is empty, so the rule checks nothing",
          "check the indentation of its entries");
    }
    for (Field kind : background ? kinds : List.<Field>of()) {
      if (KindSelector.parse(kind.text())
          .filter(selector -> !selector.subresource().toString().isEmpty())
          .isPresent()) {
        kind.refusedInCluster()
            .warning(
                Code.NEEDS_ADMISSION,
                "background scans cannot see the subresource `" + kind.text() + "`",
                "set `spec.background: false`");
      }
    }
  }

  private static void kind(Field kind) {
    KindSelector selector = KindSelector.parse(kind.text()).orElse(null);
    if (selector == null) {
      return;
    }
    String subresource = selector.subresource().toString();
    if (selector.kind().toString().isEmpty()
        || selector.group().toString().equals("core")
        || !subresource.equals(subresource.toLowerCase(Locale.ROOT))) {
      kind.warning(
          Code.SUSPICIOUS,
          "no resource fits the kind `" + kind.text() + "`",
          "write it like `Pod`, `v1/Pod`, `apps/v1/Deployment` or `apps/*/Deployment`");
    }
  }

  private static void subresources(Field tree, List<Field> kinds) {
    subresource(tree, "replicas", "scale", kinds);
    subresource(tree, "status", "status", kinds);
  }

  private static void subresource(Field tree, String field, String subresource, List<Field> kinds) {
    if (tree.json().findValue(field) != null
        && kinds.stream()
            .noneMatch(kind -> kind.text().toLowerCase(Locale.ROOT).contains(subresource))) {
      tree.warning(
          Code.SUSPICIOUS,
          "`" + field + "` can also be changed through a subresource that the rule does not match",
          "add `KIND/" + subresource + "` to the kinds");
    }
  }
}
