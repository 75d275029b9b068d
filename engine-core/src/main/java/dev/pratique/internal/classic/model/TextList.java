package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/** A list of texts, each of which has its own position. One that was left out is empty. */
public record TextList(Field source) {
  public List<Field> items() {
    return source.elements();
  }

  public List<String> values() {
    return source.texts();
  }

  public boolean isEmpty() {
    return !source.hasContent();
  }
}
