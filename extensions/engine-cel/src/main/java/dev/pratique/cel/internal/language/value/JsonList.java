package dev.pratique.cel.internal.language.value;

import com.fasterxml.jackson.databind.node.ArrayNode;

/** A JSON array seen as a CEL list; elements are converted as they are read. */
final class JsonList extends ListValue {
  final ArrayNode node;

  JsonList(ArrayNode node) {
    this.node = node;
  }

  @Override
  public Object get(int index) {
    return Values.of(node.get(index));
  }

  @Override
  public int size() {
    return node.size();
  }
}
