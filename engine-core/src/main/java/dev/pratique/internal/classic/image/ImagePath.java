package dev.pratique.internal.classic.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.model.ImageExtractorSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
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

  /** With its entry in the variable {@code images}. */
  private static final int BYTES_PER_IMAGE = 1_000;

  /** Without a {@code value}, the last step of the path is the field that holds the image. */
  static ImagePath compile(ImageExtractorSpec.Path entry, TemplateCompiler templates) {
    List<String> steps =
        Splitter.on('/').trimResults().omitEmptyStrings().splitToList(entry.path().text());
    String imageField = entry.value().text();
    if (imageField.isEmpty() && steps.isEmpty()) {
      entry
          .path()
          .error(
              Code.INVALID_VALUE,
              "the `path` of an image extractor names no field",
              "write one such as `/spec/steps/*/image`");
    } else if (imageField.isEmpty()) {
      imageField = steps.get(steps.size() - 1);
      steps = steps.subList(0, steps.size() - 1);
    }
    return new ImagePath(
        entry.name().textOr("custom"),
        steps,
        entry.key().text(),
        imageField,
        transform(entry.jmesPath(), templates));
  }

  private static @Nullable Expression transform(Field text, TemplateCompiler templates) {
    try {
      return text.hasContent() ? templates.expressions().compile(text.text()) : null;
    } catch (InvalidExpressionException e) {
      text.errorAt(
          e.offset(),
          Code.INVALID_EXPRESSION,
          e.getMessage(),
          "write JMESPath, in which `@` is the image");
      return null;
    }
  }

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
    environment.budget().checkScratch(found.size(), BYTES_PER_IMAGE);
    String text = image.textValue();
    try {
      ImageReference parsed = ImageReference.parse(text, environment.settings().defaultRegistry());
      found.add(new FoundImage(group, key, pointer, text, parsed));
    } catch (EvaluationException e) {
      throw new EvaluationException("invalid image '" + text + "' (" + e.getMessage() + ")");
    }
  }
}
