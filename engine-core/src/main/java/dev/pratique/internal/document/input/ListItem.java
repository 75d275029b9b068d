package dev.pratique.internal.document.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.WrittenText;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Optional;

/** An item of a list, as a document of its own, which lies at a pointer within another. */
record ListItem(Manifest within, String prefix, JsonNode tree) implements Manifest, WrittenText {
  /** The API server leaves the kind out of the items of a PodList and its like. */
  static ListItem of(Manifest within, String prefix, JsonNode item, JsonNode list) {
    String kind = ResourceLists.itemKind(list);
    if (!item.isObject() || item.has("kind") || kind.isEmpty()) {
      return new ListItem(within, prefix, item);
    }
    JsonNode typed =
        Json.object()
            .put("apiVersion", Json.text(list, "apiVersion"))
            .put("kind", kind)
            .setAll(Json.shallowCopy(item));
    return new ListItem(within, prefix, typed);
  }

  @Override
  public Position positionOf(String pointer) {
    return within.positionOf(prefix + pointer);
  }

  @Override
  public Position positionOf(String pointer, int offset) {
    return WrittenText.positionOf(within, prefix + pointer, offset);
  }

  @Override
  public Optional<String> line(int number) {
    return WrittenText.line(within, number);
  }

  @Override
  public List<String> leadingComments() {
    return WrittenText.leadingComments(within);
  }

  @Override
  public String toString() {
    return position().toString();
  }
}
