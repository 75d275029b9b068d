package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.function.BiConsumer;

/** Checks that patterns, patches and generated data share. */
final class TreeChecks {
  private TreeChecks() {}

  /** Visits every field whose key has an anchor. */
  static void forEachAnchor(Field tree, BiConsumer<Field, Anchor.Kind> visitor) {
    for (Field child : tree.json().isArray() ? tree.elements() : tree.entries()) {
      Anchor.Kind kind =
          child.key().indexOf('(') < 0 ? Anchor.Kind.NONE : Anchor.parse(child.key()).kind();
      if (kind != Anchor.Kind.NONE) {
        visitor.accept(child, kind);
      }
      if (child.json().isContainerNode()) {
        forEachAnchor(child, visitor);
      }
    }
  }

  /** Kyverno looks at only one of the two places, at random, if a tree has both. */
  static void requireTextLabels(Field tree) {
    JsonNode json = tree.json();
    Field metadata =
        json.has("metadata")
            ? tree.get("metadata")
            : tree.get("spec").get("template").get("metadata");
    for (String map : List.of("labels", "annotations")) {
      for (Field entry : metadata.get(map).entries()) {
        if (!entry.json().isTextual()) {
          entry.error(
              Code.WRONG_TYPE,
              "`" + entry.key() + "` must be a string, like all " + map,
              "put the value in quotes");
        }
      }
    }
  }
}
