package dev.pratique.internal.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.environment.Environment;
import dev.pratique.internal.jmespath.Expression;
import dev.pratique.internal.value.ImageReference;
import dev.pratique.internal.value.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One place where a kind keeps images.
 *
 * @param steps the way to the objects that hold an image; {@code *} is every element or value
 * @param keyField the field that names such an object, or empty
 */
record ImagePath(
    String group,
    List<String> steps,
    String keyField,
    String imageField,
    @Nullable Expression transform) {

  void collect(JsonNode resource, Environment environment, List<FoundImage> found) {
    walk(resource, 0, "", environment, found);
  }

  private void walk(
      JsonNode node, int depth, String pointer, Environment environment, List<FoundImage> found) {
    environment.budget().spend(1);
    if (Json.isAbsent(node)) {
      return;
    }
    boolean everyChild = depth < steps.size() && steps.get(depth).equals("*");
    if (everyChild && node.isArray()) {
      for (int i = 0; i < node.size(); i++) {
        walk(node.get(i), depth + 1, pointer + "/" + i, environment, found);
      }
    } else if (!node.isObject()) {
      throw new EvaluationException(everyChild ? "invalid type" : "invalid image config");
    } else if (everyChild) {
      for (Map.Entry<String, JsonNode> child : node.properties()) {
        walk(
            child.getValue(), depth + 1, Json.pointer(pointer, child.getKey()), environment, found);
      }
    } else if (depth < steps.size()) {
      String step = steps.get(depth);
      JsonNode child = node.get(step);
      if (child != null) {
        walk(child, depth + 1, Json.pointer(pointer, step), environment, found);
      }
    } else {
      read(node, Json.pointer(pointer, imageField), environment, found);
    }
  }

  private void read(
      JsonNode holder, String pointer, Environment environment, List<FoundImage> found) {
    String key = keyField.isEmpty() ? pointer : holder.path(keyField).textValue();
    if (key == null) {
      throw new EvaluationException("invalid key");
    }
    JsonNode written = holder.path(imageField);
    if (!written.isTextual() || written.textValue().isBlank()) {
      return;
    }
    JsonNode image = transform == null ? written : transform.search(written, environment);
    if (!image.isTextual()) {
      throw new EvaluationException(
          "the jmesPath of the image extractor must produce a string for " + pointer);
    }
    String text = image.textValue();
    try {
      ImageReference parsed = ImageReference.parse(text, environment.settings().defaultRegistry());
      found.add(new FoundImage(group, key, pointer, text, parsed));
    } catch (EvaluationException e) {
      throw new EvaluationException("invalid image '" + text + "' (" + e.getMessage() + ")");
    }
  }
}
