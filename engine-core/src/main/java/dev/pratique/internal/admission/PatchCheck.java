package dev.pratique.internal.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.internal.budget.Budget;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.Json;
import java.util.List;
import java.util.Map;

/**
 * Checks a patch before it is sent: the API server fails a request on a bad one even under {@code
 * Ignore}.
 */
final class PatchCheck {
  private PatchCheck() {}

  /**
   * Returns the decision's patch, or throws {@link EvaluationException} with what the API server
   * would trip over.
   */
  static JsonNode checkedPatch(Decision decision, Budget budget) {
    JsonNode patch = decision.patch();
    if (patch.isEmpty()) {
      return patch;
    }
    JsonNode patched = decision.patchedResource();
    if (!Json.equal(
        JsonPatch.of(patch)
            .apply(decision.request().resource(), JsonPatch.Dialect.API_SERVER, budget),
        patched)) {
      throw new EvaluationException("the patch does not give the mutated resource");
    }
    for (String field : List.of("labels", "annotations")) {
      JsonNode map = patched.path("metadata").path(field);
      if (!Json.isAbsent(map) && !map.isObject()) {
        throw new EvaluationException(
            "the mutation makes `metadata." + field + "` something other than a map");
      }
      for (Map.Entry<String, JsonNode> entry : map.properties()) {
        if (!entry.getValue().isTextual() && !entry.getValue().isNull()) {
          throw new EvaluationException(
              "the mutation makes `metadata."
                  + field
                  + "."
                  + entry.getKey()
                  + "` something other than a string");
        }
      }
    }
    return patch;
  }
}
