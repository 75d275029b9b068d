package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * Where one kind keeps its images, as a rule's {@code imageExtractors} says.
 *
 * @param source the list, whose key is the kind
 */
public record ImageExtractorSpec(Field source, String kind, List<Path> paths) {

  /**
   * One place with images.
   *
   * @param key the field that names an image
   * @param value the field that holds it; if left out, the last step of the path
   */
  public record Path(
      Field source, Field name, Field path, Field key, Field value, Field jmesPath) {}

  public static List<ImageExtractorSpec> readAll(Field extractors) {
    List<ImageExtractorSpec> kinds = new ArrayList<>();
    for (Field kind : extractors.entries()) {
      kinds.add(
          new ImageExtractorSpec(
              kind,
              kind.key(),
              Fields.each(
                  kind,
                  entry ->
                      new Path(
                          entry,
                          entry.get("name"),
                          entry.get("path"),
                          entry.get("key"),
                          entry.get("value"),
                          entry.get("jmesPath")))));
    }
    return List.copyOf(kinds);
  }
}
