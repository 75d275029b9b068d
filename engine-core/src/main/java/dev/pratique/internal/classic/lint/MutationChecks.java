package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.classic.model.Flag;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks {@code mutate}. */
final class MutationChecks {

  private MutationChecks() {}

  static void check(MutationSpec mutation, Flag runsOnPolicyUpdate, PolicyBounds bounds) {
    PatchSpec patch = mutation.patch();
    nestedLoops(patch);
    // Kyverno checks the labels of only the first merge.
    (patch instanceof PatchSpec.ForEach loops
            ? loops.entries().stream().map(PatchSpec.ForEach.Entry::body)
            : Stream.of(patch))
        .filter(PatchSpec.Merge.class::isInstance)
        .findFirst()
        .ifPresent(merge -> TreeChecks.requireTextLabels(merge.source()));
    if (patch instanceof PatchSpec.Operations
        && patch.source().text().contains("{{")
        && paths(patch.source()).stream().anyMatch(path -> path.contains("{{"))) {
      patch
          .source()
          .error(
              Code.FORBIDDEN_VARIABLE,
              "the `path` of a patch operation cannot hold a variable",
              "put the patch in a `foreach`, where it can");
    }
    if (runsOnPolicyUpdate.isOn() && mutation.targets().isEmpty()) {
      runsOnPolicyUpdate
          .source()
          .error(
              Code.MISSING_FIELD,
              "`mutateExistingOnPolicyUpdate` needs `targets`",
              "add them to every `mutate`, or switch it off");
    }
    mutation.targets().forEach(target -> bounds.requireWithin(target.namespace()));
  }

  private static void nestedLoops(PatchSpec patch) {
    if (!(patch instanceof PatchSpec.ForEach loops)) {
      return;
    }
    for (PatchSpec.ForEach.Entry entry : loops.entries()) {
      nestedLoops(entry.body());
      LoopSpec loop = entry.loop();
      if (entry.body() instanceof PatchSpec.ForEach) {
        if (!loop.context().isEmpty()) {
          reportBesideNestedLoop(loop.context().get(0).source().parent());
        }
        if (loop.preconditions().source().hasContent()) {
          reportBesideNestedLoop(loop.preconditions().source());
        }
      }
    }
  }

  private static void reportBesideNestedLoop(Field extra) {
    extra.error(
        Code.CONFLICTING_FIELDS,
        "`" + extra.key() + "` cannot be used together with a nested `foreach`",
        "move it into the inner entry");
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
