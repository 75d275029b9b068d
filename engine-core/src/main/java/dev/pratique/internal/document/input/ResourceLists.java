package dev.pratique.internal.document.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.value.json.Json;
import java.util.function.Consumer;

/** Tells lists of resources from resources that only look like one, such as an AllowList. */
public final class ResourceLists {
  private static final String LIST = "List";

  private ResourceLists() {}

  /**
   * Returns whether a document only wraps other resources. A resource has a name and a list has
   * none, but the core group has no custom kinds, so there a name changes nothing. Of the items,
   * only the first counts.
   */
  public static boolean isList(JsonNode document) {
    String kind = Json.text(document, "kind");
    JsonNode items = document.path("items");
    if (!kind.endsWith(LIST)
        || !(items.isArray() || items.isNull() || (kind.equals(LIST) && items.isMissingNode()))) {
      return false;
    }
    if (!Json.text(document, "apiVersion").contains("/")) {
      return true;
    }
    JsonNode metadata = document.path("metadata");
    JsonNode first = firstItem(document);
    return !metadata.hasNonNull("name")
        && !metadata.hasNonNull("generateName")
        && (first.isMissingNode() || first.has("metadata") || first.has("kind"));
  }

  /** Returns whether this is the start of what {@code kubectl get} prints, without the end. */
  static boolean isCutOff(JsonNode document) {
    return !document.hasNonNull("kind")
        && document.has("apiVersion")
        && !document.has("metadata")
        && (firstItem(document).has("apiVersion") || firstItem(document).has("metadata"));
  }

  static UnreadableException cutOff() {
    return UnreadableException.invalid(
        "this list has `items` but no `kind`, so it may have been cut off",
        "`kubectl get` prints `kind: List` after the items; check that it ran to its end");
  }

  /** Returns the kind that a list's own kind gives its items; empty if it gives none. */
  static String itemKind(JsonNode list) {
    String kind = Json.text(list, "kind");
    return kind.endsWith(LIST) ? kind.substring(0, kind.length() - LIST.length()) : "";
  }

  /**
   * Gives the items of a list, or else the document itself. Whole manifests among the {@code items}
   * of a resource follow it, because {@code kubectl apply} would create them.
   */
  static void unpack(
      Manifest manifest, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    JsonNode tree = manifest.tree();
    if (isCutOff(tree)) {
      Position at = manifest.position();
      problems.accept(cutOff().at(0, at.column() - 1).in(at.file(), at.line()));
      return;
    }
    boolean isList = isList(tree);
    if (!isList) {
      documents.accept(manifest);
    }
    JsonNode items = tree.path("items");
    for (int i = 0; items.isArray() && tree.has("kind") && i < items.size(); i++) {
      JsonNode item = items.path(i);
      if (isList ? !item.isNull() : isManifest(item)) {
        unpack(ListItem.of(manifest, "/items/" + i, item, tree), documents, problems);
      }
    }
  }

  private static boolean isManifest(JsonNode item) {
    return item.has("apiVersion") && item.has("kind") && item.has("metadata");
  }

  private static JsonNode firstItem(JsonNode document) {
    JsonNode items = document.path("items");
    int first = 0;
    while (items.path(first).isNull()) {
      first++;
    }
    return items.path(first);
  }
}
