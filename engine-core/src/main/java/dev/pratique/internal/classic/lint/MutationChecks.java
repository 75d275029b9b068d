package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Checks {@code mutate}. */
final class MutationChecks {
  private static final List<String> FORMS =
      List.of("patchStrategicMerge", "patchesJson6902", "foreach");

  private MutationChecks() {}

  static boolean runsOnPolicyUpdate(Field rule) {
    return rule.get("mutate").hasContent() && onPolicyUpdate(rule).booleanOr(false);
  }

  private static Field onPolicyUpdate(Field rule) {
    Field own = rule.get("mutate").get("mutateExistingOnPolicyUpdate");
    return own.isPresent() ? own : rule.root().get("spec").get("mutateExistingOnPolicyUpdate");
  }

  static void check(Field rule, Reach reach) {
    Field mutate = rule.get("mutate");
    forms(mutate);
    List<Field> holders =
        mutate.get("foreach").hasContent() ? mutate.get("foreach").elements() : List.of(mutate);
    holders.stream()
        .map(holder -> holder.get("patchStrategicMerge"))
        .filter(Field::isPresent)
        .findFirst()
        .ifPresent(TreeChecks::requireTextLabels);
    Field patch = mutate.get("patchesJson6902");
    if (patch.text().contains("{{")
        && paths(patch).stream().anyMatch(path -> path.contains("{{"))) {
      patch.error(
          Code.FORBIDDEN_VARIABLE,
          "the `path` of a patch operation cannot hold a variable",
          "put the patch in a `foreach`, where it can");
    }
    if (runsOnPolicyUpdate(rule) && !mutate.get("targets").hasContent()) {
      onPolicyUpdate(rule)
          .error(
              Code.MISSING_FIELD,
              "`mutateExistingOnPolicyUpdate` needs `targets`",
              "add them to every `mutate`, or switch it off");
    }
    for (Field target : mutate.get("targets").elements()) {
      Field namespace = target.get("namespace");
      if (reach.isNamespaced()
          && namespace.hasContent()
          && !namespace.text().equals(reach.namespace())) {
        namespace.error(
            Code.OUTSIDE_NAMESPACE,
            "a Policy cannot reach outside namespace `" + reach.namespace() + "`",
            "use that namespace, or make it a ClusterPolicy");
      }
    }
  }

  private static void forms(Field holder) {
    Shapes.atMostOne(holder, FORMS, "put it in a rule or an entry of its own");
    for (Field entry : holder.get("foreach").elements()) {
      forms(entry);
      for (Field extra : List.of(entry.get("context"), entry.get("preconditions"))) {
        if (entry.get("foreach").isPresent() && extra.hasContent()) {
          extra.error(
              Code.CONFLICTING_FIELDS,
              "`" + extra.key() + "` cannot be used together with a nested `foreach`",
              "move it into the inner entry");
        }
      }
    }
  }

  /** Returns the paths of a JSON Patch; none if it only becomes YAML once it is substituted. */
  static List<String> paths(Field patch) {
    List<String> paths = new ArrayList<>();
    try {
      for (JsonNode operation : YamlText.parse(patch.text(), Limits.defaults())) {
        paths.add(Json.text(operation, "path"));
      }
    } catch (EvaluationException | AbortException e) {
      return List.of();
    }
    return paths;
  }
}
