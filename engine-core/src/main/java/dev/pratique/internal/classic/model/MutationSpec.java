package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A rule's {@code mutate}.
 *
 * @param targets the stored resources to patch; if there are none, the requested one is patched
 * @param onPolicyUpdate the rule's own {@code mutateExistingOnPolicyUpdate}
 */
public record MutationSpec(
    Field source, PatchSpec patch, List<TargetSpec> targets, Flag onPolicyUpdate)
    implements RuleSpec.Body {
  private static final List<String> FORMS =
      List.of("patchStrategicMerge", "patchesJson6902", LoopSpec.FIELD);

  static MutationSpec read(Field mutate) {
    return new MutationSpec(
        mutate,
        patch(mutate, 0),
        Fields.each(mutate.get("targets"), TargetSpec::read),
        Flag.read(mutate.get("mutateExistingOnPolicyUpdate"), false));
  }

  private static PatchSpec patch(Field owner, int depth) {
    Fields.requireAtMostOne(owner, FORMS, "put it in a rule or an entry of its own");
    Field loops = owner.get(LoopSpec.FIELD);
    // Kyverno passes over an empty list in the rule itself, but runs one that is nested.
    if (depth == 0 ? loops.hasContent() : loops.isPresent()) {
      return new PatchSpec.ForEach(loops, Fields.each(loops, entry -> loop(entry, depth)));
    }
    if (owner.get("patchStrategicMerge").isPresent()) {
      return new PatchSpec.Merge(owner.get("patchStrategicMerge"));
    }
    Field operations = owner.get("patchesJson6902");
    return operations.hasContent()
        ? new PatchSpec.Operations(operations)
        : new PatchSpec.Empty(owner);
  }

  private static PatchSpec.ForEach.Entry loop(Field entry, int depth) {
    PatchSpec body = patch(entry, depth + 1);
    // A merge moves its element to the front, so going backwards leaves a list in its order.
    String order =
        entry.get("order").textOr(body instanceof PatchSpec.Merge ? "Descending" : "Ascending");
    return new PatchSpec.ForEach.Entry(
        LoopSpec.read(entry, depth), order.equals("Descending"), body);
  }
}
