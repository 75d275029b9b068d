package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.mutate.merge.OpenLists;
import dev.pratique.internal.patch.Draft;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import org.jspecify.annotations.Nullable;

/**
 * What the turns of one loop share, so that each costs what it changes and not what the resource
 * holds. Between turns the resource is edited in place, and so only the next turn may see it. Not
 * thread-safe.
 */
final class PatchSeries {
  private final OpenLists lists = new OpenLists();
  private @Nullable Draft draft;

  OpenLists lists() {
    return lists;
  }

  /** Returns the draft of the series, which starts from the first resource that it is given. */
  Draft draft(JsonNode resource, Budget budget) {
    if (draft == null) {
      draft = new Draft(resource, JsonPatch.Dialect.KYVERNO, budget);
    }
    return draft;
  }

  /** Makes the last resource of the series an ordinary tree. */
  void end() {
    lists.close();
  }
}
