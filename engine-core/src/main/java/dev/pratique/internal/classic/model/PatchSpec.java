package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/** What a mutate rule, or one of its loops, does to a resource. */
public sealed interface PatchSpec {
  Field source();

  /** A {@code patchStrategicMerge}: a tree with anchors and variables. */
  record Merge(Field source) implements PatchSpec {}

  /** A {@code patchesJson6902}: a JSON Patch, written as a YAML text with variables. */
  record Operations(Field source) implements PatchSpec {}

  /** Loops, which run one after the other. */
  record ForEach(Field source, List<Entry> entries) implements PatchSpec {
    /** A loop, its direction with the default applied, and the patch for each element. */
    public record Entry(LoopSpec loop, boolean descends, PatchSpec body) {}
  }

  /** No patch. Kyverno accepts that, and gives an error when it is reached. */
  record Empty(Field source) implements PatchSpec {}
}
