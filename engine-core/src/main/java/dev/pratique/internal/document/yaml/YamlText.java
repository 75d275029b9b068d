package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;

/** Reads YAML. */
public final class YamlText {
  private YamlText() {}

  public static JsonNode parse(String text, Limits limits) {
    return YamlManifests.parse(text, limits);
  }

  public static JsonNode plainScalar(String text) {
    return YamlManifests.plainScalar(text);
  }
}
