package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;

/**
 * A field that made a condition false.
 *
 * @param pointer where it is in the resource, or would be
 * @param value a missing node if the resource lacks it
 */
public record Culprit(String pointer, JsonNode value) {
  Culprit below(String key) {
    return new Culprit(Json.pointer(pointer, key), value.path(key));
  }

  Culprit below(int index) {
    return new Culprit(pointer + "/" + index, value.path(index));
  }
}
