package dev.pratique.internal.document.yaml;

import java.util.HashMap;
import java.util.Map;

/**
 * Where a value was written, in offsets into its document's text. They are recorded only on reading
 * a document a second time, for someone who asked.
 */
public final class ValueOffsets {
  private final Map<String, ValueOffsets> children;
  private final int start;
  private final int name;

  public ValueOffsets(int start) {
    this(start, start, new HashMap<>(4));
  }

  private ValueOffsets(int start, int name, Map<String, ValueOffsets> children) {
    this.start = start;
    this.name = name;
    this.children = children;
  }

  /** Returns the offset of the value. */
  public int start() {
    return start;
  }

  /** Returns the offset of the value's key, or of the value if it has none. */
  public int name() {
    return name;
  }

  public Map<String, ValueOffsets> children() {
    return children;
  }

  void add(String key, int keyOffset, ValueOffsets value) {
    children.put(key, new ValueOffsets(value.start, keyOffset, value.children));
  }
}
