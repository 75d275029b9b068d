package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import java.util.List;
import java.util.Locale;

/** Warns about rules that are likely to miss requests which their author means to cover. */
final class Advice {
  private Advice() {}

  static void give(Field rule, boolean background) {
    List<Field> kinds = MatchChecks.kinds(rule.get("match"));
    Field validate = rule.get("validate");
    for (Field body :
        List.of(
            validate.get("pattern"),
            validate.get("anyPattern"),
            rule.get("mutate").get("patchStrategicMerge"))) {
      if (body.isPresent() && !rule.get("mutate").get("targets").isPresent()) {
        subresource(body, "replicas", "scale", kinds);
        subresource(body, "status", "status", kinds);
      }
    }
    if (background && validate.isPresent()) {
      for (Field kind : kinds) {
        if (KindSelector.parse(kind.text())
            .filter(selector -> !selector.subresource().matches(""))
            .isPresent()) {
          kind.warning(
              Code.NEEDS_ADMISSION,
              "background scans cannot see the subresource `" + kind.text() + "`",
              "set `spec.background: false`");
        }
      }
    }
    kinds.forEach(Advice::kind);
    for (Field list : List.of(validate.get("anyPattern"), validate.get("foreach"))) {
      if (list.json().isArray() && !list.hasContent()) {
        list.warning(
            Code.SUSPICIOUS,
            "`" + list.key() + "` is empty, so the rule checks nothing",
            "check the indentation of its entries");
      }
    }
    Field patch = rule.get("mutate").get("patchesJson6902");
    if (patch.hasContent()
        && rule.get("match").get("resources").get("kinds").texts().contains("Pod")) {
      patch.warning(
          Code.SUSPICIOUS,
          "a JSON Patch changes Pods, but not the controllers that made them",
          "use `patchStrategicMerge`, or match the controllers");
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

  private static void subresource(Field body, String field, String subresource, List<Field> kinds) {
    JsonNode used = body.json().findValue(field);
    if (used != null
        && kinds.stream()
            .noneMatch(kind -> kind.text().toLowerCase(Locale.ROOT).contains(subresource))) {
      body.warning(
          Code.SUSPICIOUS,
          "`" + field + "` can also be changed through a subresource that the rule does not match",
          "add `KIND/" + subresource + "` to the kinds");
    }
  }
}
