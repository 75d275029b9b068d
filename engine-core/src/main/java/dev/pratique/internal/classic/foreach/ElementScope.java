package dev.pratique.internal.classic.foreach;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import dev.pratique.internal.classic.variable.Scope;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the current element of one loop and its index, with and without the loop's depth. */
final class ElementScope extends Scope {
  /** The names that stay in sight within inner loops: they end in the depth. */
  record Names(String element, String index) {
    static Names atDepth(int depth) {
      return new Names(ELEMENT + depth, INDEX + depth);
    }
  }

  private static final String ELEMENT = "element";
  private static final String INDEX = "elementIndex";

  private final Scope parent;
  private final Names numbered;
  private final JsonNode element;
  private final int index;

  ElementScope(Scope parent, Names numbered, JsonNode element, int index) {
    super(parent.environment(), parent.isDeletion());
    this.parent = parent;
    this.numbered = numbered;
    this.element = element;
    this.index = index;
  }

  @Override
  public @Nullable Defined definition(String name) {
    return List.of(ELEMENT, INDEX, numbered.element, numbered.index).contains(name)
        ? null
        : parent.definition(name);
  }

  @Override
  public @Nullable JsonNode lookup(String name) {
    if (name.equals(ELEMENT) || name.equals(numbered.element)) {
      return element;
    }
    if (name.equals(INDEX) || name.equals(numbered.index)) {
      return IntNode.valueOf(index);
    }
    return parent.lookup(name);
  }

  @Override
  public @Nullable JsonNode given(String name) {
    return parent.given(name);
  }

  @Override
  protected void addNames(Set<String> names) {
    names.addAll(List.of(ELEMENT, INDEX, numbered.element, numbered.index));
    addNamesOf(parent, names);
  }
}
