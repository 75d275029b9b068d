package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/** An entry of {@code mutations}: a JSON patch, or else an ApplyConfiguration. */
public record Mutation(boolean isJsonPatch, CelText expression) {
  static List<Mutation> readAll(Field list) {
    List<Mutation> mutations = new ArrayList<>();
    for (Field each : list.elements()) {
      Field type = each.get("patchType");
      boolean isJsonPatch =
          Choices.read(type, "a patch type", "ApplyConfiguration", "JSONPatch").equals("JSONPatch");
      if (!isJsonPatch && !type.textOr("ApplyConfiguration").equals("ApplyConfiguration")) {
        continue;
      }
      Field body = each.get(isJsonPatch ? "jsonPatch" : "applyConfiguration");
      Field other = each.get(isJsonPatch ? "applyConfiguration" : "jsonPatch");
      if (other.isPresent()) {
        other.error(
            Code.CONFLICTING_FIELDS,
            "`" + other.key() + "` does not go with `patchType: " + type.text() + "`",
            "use `" + body.key() + "`, or change the type");
      } else {
        mutations.add(
            new Mutation(isJsonPatch, CelText.read(body.get("expression"), CelText.labelOf(each))));
      }
    }
    return List.copyOf(mutations);
  }

  /** Returns whether a {@code reinvocationPolicy} asks for a second turn. */
  static boolean readReinvocation(Field policy) {
    return Choices.read(policy, "a reinvocation policy", "Never", "IfNeeded").equals("IfNeeded");
  }
}
