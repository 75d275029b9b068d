package dev.pratique.offline.internal.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Shrinks documents that have to be kept by the thousand. Equal texts are shared, and so are the
 * keys of maps that have the same ones, which leaves each map an array of values. The trees cannot
 * be changed, and of their positions only the document's is kept. Not thread-safe.
 */
public final class CompactManifests {

  private final Map<JsonNode, JsonNode> texts = new HashMap<>();
  private final Map<List<String>, Map<String, Integer>> layouts = new HashMap<>();

  public Manifest of(Manifest document) {
    return document instanceof CoarseManifest ? document : of(document.tree(), document.position());
  }

  public Manifest of(JsonNode tree, Position position) {
    return new CoarseManifest(shrink(tree), position);
  }

  /** Throws {@link InvalidInputException} if a document cannot be read. */
  public List<Manifest> readAll(Manifests source, Limits limits, Consumer<Manifest> asWritten) {
    List<Manifest> documents = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    source.read(limits, asWritten.andThen(document -> documents.add(of(document))), problems::add);
    if (problems.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidInputException(problems);
    }
    return documents;
  }

  private JsonNode shrink(JsonNode value) {
    if (!value.isContainerNode()) {
      return value.isTextual() ? texts.computeIfAbsent(value, text -> text) : value;
    }
    JsonNode[] children = new JsonNode[value.size()];
    int count = 0;
    for (JsonNode child : value) {
      children[count++] = shrink(child);
    }
    if (value.isArray()) {
      return new ArrayNode(JsonNodeFactory.instance, List.of(children));
    }
    Map<String, Integer> layout =
        layouts.computeIfAbsent(ImmutableList.copyOf(value.fieldNames()), CompactManifests::layout);
    return new ObjectNode(
        JsonNodeFactory.instance, Maps.transformValues(layout, place -> children[place]));
  }

  private static Map<String, Integer> layout(List<String> keys) {
    ImmutableMap.Builder<String, Integer> places = ImmutableMap.builder();
    for (int i = 0; i < keys.size(); i++) {
      places.put(keys.get(i), i);
    }
    return places.buildOrThrow();
  }
}
