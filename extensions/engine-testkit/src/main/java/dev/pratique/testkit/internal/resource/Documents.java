package dev.pratique.testkit.internal.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.yaml.YamlManifests;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Turns what a test passes into trees. */
public final class Documents {
  private Documents() {}

  /**
   * Reads text, bytes or a file as one document, whole even if it is a list; converts anything
   * else.
   */
  public static JsonNode parse(Object document) {
    if (document instanceof Path file) {
      try {
        return parse(file.toString(), Files.readString(file));
      } catch (IOException e) {
        throw new UncheckedIOException(file + " cannot be read", e);
      }
    }
    if (document instanceof byte[] bytes) {
      return parse(new String(bytes, UTF_8));
    }
    return document instanceof String text ? parse("the text", text) : value(document);
  }

  /** Converts an object; a string stays a string. */
  public static JsonNode value(@Nullable Object value) {
    return value instanceof Manifest manifest
        ? manifest.tree()
        : YamlManifests.single(Collections.singletonMap("value", value)).tree().path("value");
  }

  private static JsonNode parse(String name, String text) {
    try {
      return YamlManifests.parse(text, Limits.defaults());
    } catch (EvaluationException e) {
      throw new IllegalArgumentException(name + " is no YAML or JSON: " + e.getMessage(), e);
    }
  }
}
