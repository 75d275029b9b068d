package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.CharacterPositions;
import dev.pratique.internal.value.json.Json;
import java.util.function.Consumer;

/** An item of a {@code List} kind, as a document of its own. */
record ListItem(Manifest list, int index, JsonNode tree) implements Manifest, CharacterPositions {
  private static final String LIST = "List";

  /** Gives the items of a list, or else the document itself. */
  static void flatten(Manifest manifest, Consumer<Manifest> documents) {
    JsonNode tree = manifest.tree();
    String kind = Json.text(tree, "kind");
    JsonNode items = tree.path("items");
    if ((kind.endsWith(LIST) && (items.isArray() || items.isNull()))
        || (kind.equals(LIST) && items.isMissingNode())) {
      forEach(manifest, documents);
    } else {
      documents.accept(manifest);
    }
  }

  static void forEach(Manifest list, Consumer<Manifest> documents) {
    JsonNode items = list.tree().path("items");
    for (int i = 0; i < items.size(); i++) {
      if (!items.path(i).isNull()) {
        flatten(new ListItem(list, i, typed(items.path(i), list.tree())), documents);
      }
    }
  }

  // The API server leaves the kind out of the items of a PodList and its like.
  private static JsonNode typed(JsonNode item, JsonNode list) {
    String kind = Json.text(list, "kind");
    if (!item.isObject()
        || item.has("kind")
        || item.has("apiVersion")
        || !kind.endsWith(LIST)
        || kind.equals(LIST)) {
      return item;
    }
    return Json.object()
        .put("apiVersion", Json.text(list, "apiVersion"))
        .put("kind", kind.substring(0, kind.length() - LIST.length()))
        .setAll(Json.shallowCopy(item));
  }

  @Override
  public Position positionOf(String pointer) {
    return list.positionOf("/items/" + index + pointer);
  }

  @Override
  public Position positionOf(String pointer, int offset) {
    return CharacterPositions.in(list, "/items/" + index + pointer, offset);
  }

  @Override
  public String toString() {
    return position().toString();
  }
}
