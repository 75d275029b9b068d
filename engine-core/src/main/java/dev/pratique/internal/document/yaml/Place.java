package dev.pratique.internal.document.yaml;

import java.util.HashMap;
import java.util.Map;

/**
 * Where a value was written, in offsets into its document's text. The parsers record places only
 * when they read a document a second time, for someone who asked.
 */
final class Place {
  private final Map<String, Place> children;
  private final int start;
  private final int name;

  Place(int start) {
    this(start, start, new HashMap<>(4));
  }

  private Place(int start, int name, Map<String, Place> children) {
    this.start = start;
    this.name = name;
    this.children = children;
  }

  /** Returns the offset of the value. */
  int start() {
    return start;
  }

  /** Returns the offset of the value's key, or of the value if it has none. */
  int name() {
    return name;
  }

  Map<String, Place> children() {
    return children;
  }

  void add(String key, int keyOffset, Place value) {
    children.put(key, new Place(value.start, keyOffset, value.children));
  }

  void addElement(Place value) {
    children.put(Integer.toString(children.size()), value);
  }
}
