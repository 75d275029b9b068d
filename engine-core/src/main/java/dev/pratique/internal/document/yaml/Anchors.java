package dev.pratique.internal.document.yaml;

import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The anchors of one document, and the limits on what its aliases stand for. */
final class Anchors {
  private final Map<String, Anchor> byName;
  private final Limits limits;
  private long aliasedValues;
  private long aliasedCharacters;
  // What a list's items are not allowed to leave behind without bound, once they are dropped.
  private long keptValues;
  private long keptCharacters;
  private @Nullable Map<String, Anchor> usedByItem;

  Anchors(Map<String, Anchor> byName, Limits limits) {
    this.byName = byName;
    this.limits = limits;
  }

  void define(String name, Anchor anchor) {
    byName.put(name, anchor);
    if (usedByItem != null) {
      keptValues += anchor.values();
      keptCharacters += anchor.characters();
      if (keptValues > limits.documentValues() || keptCharacters > limits.documentSize()) {
        throw UnreadableException.limit(
            "has more under its anchors than one document may hold",
            keptValues > limits.documentValues() ? "documentValues" : "documentSize");
      }
    }
  }

  Anchor use(String name) {
    Anchor anchor = byName.get(name);
    if (anchor == null) {
      throw UnreadableException.invalid(
          "the alias `*" + name + "` has no anchor that ends before it in this document",
          "put the value in quotes if it is a text that starts with `*`");
    }
    aliasedValues += anchor.values();
    aliasedCharacters += anchor.characters();
    if (aliasedValues > limits.aliasExpansion()) {
      throw UnreadableException.limit(
          "has aliases that stand for more than " + limits.aliasExpansion() + " values",
          "aliasExpansion");
    }
    if (aliasedCharacters > limits.documentSize()) {
      throw UnreadableException.limit(
          "has aliases that stand for more than " + limits.documentSize() + " bytes",
          "documentSize");
    }
    if (usedByItem != null) {
      usedByItem.putIfAbsent(name, anchor);
    }
    return anchor;
  }

  void startItem() {
    usedByItem = new HashMap<>(0);
  }

  /** Returns the anchors that are needed to parse the item again on its own. */
  Map<String, Anchor> endItem() {
    Map<String, Anchor> used = usedByItem == null ? Map.of() : Map.copyOf(usedByItem);
    usedByItem = null;
    return used;
  }
}
