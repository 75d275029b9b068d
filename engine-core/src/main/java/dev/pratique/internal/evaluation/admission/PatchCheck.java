package dev.pratique.internal.evaluation.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Checks a patch before it is sent: the API server fails a request on a bad one even under {@code
 * Ignore}.
 */
final class PatchCheck {
  private static final List<String> MAPS_OF_STRINGS =
      Stream.of("", "/spec/template", "/spec/jobTemplate/spec/template")
          .flatMap(owner -> Stream.of(owner + "/metadata/labels", owner + "/metadata/annotations"))
          .toList();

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
    for (String pointer : MAPS_OF_STRINGS) {
      JsonNode map = patched.at(pointer);
      // What came in is not the mutation's doing, and a custom resource may allow it.
      JsonNode before = decision.request().resource().at(pointer);
      if (!Json.isAbsent(map) && !map.isObject() && !map.equals(before)) {
        throw wrongType(pointer, "", "map");
      }
      for (Map.Entry<String, JsonNode> entry : map.properties()) {
        JsonNode value = entry.getValue();
        if (!value.isTextual() && !value.isNull() && !value.equals(before.get(entry.getKey()))) {
          throw wrongType(pointer, "." + entry.getKey(), "string");
        }
      }
    }
    return patch;
  }

  private static EvaluationException wrongType(String pointer, String key, String type) {
    String field = pointer.substring(1).replace('/', '.') + key;
    return new EvaluationException(
        "the mutation makes `" + field + "` something other than a " + type);
  }
}
