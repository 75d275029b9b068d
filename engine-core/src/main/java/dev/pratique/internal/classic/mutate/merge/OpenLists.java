package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.ForwardingList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The long lists that the turns of one loop merge into. Not thread-safe.
 *
 * <p>A turn changes one element and moves it to the front. Building the list anew for each would
 * take quadratic time, so a long list is opened once as a {@link KeyedList}, which later turns edit
 * in place and search by its indexes. The resource holds a node that lists the elements only when
 * it is read, which merges by key and anchors with a plain value never do.
 */
public final class OpenLists {
  /** Below this, building the list anew is cheaper. */
  private static final int SHORTEST = 16;

  private static final class View extends ForwardingList<JsonNode> {
    private @Nullable KeyedList source;
    private List<JsonNode> closed = List.of();

    View(KeyedList source) {
      this.source = source;
    }

    @Override
    protected List<JsonNode> delegate() {
      return source == null ? closed : source.values();
    }

    void close() {
      closed = delegate();
      source = null;
    }
  }

  private @Nullable IdentityHashMap<JsonNode, View> views;

  /** Returns the open list that a node of the resource stands for, if it does. */
  @Nullable KeyedList find(@Nullable JsonNode node) {
    View view = views == null ? null : views.get(node);
    return view == null ? null : view.source;
  }

  /** Keeps a list open if it is long, and returns the node that stands for it. */
  JsonNode keepIfLong(KeyedList list) {
    if (list.values().size() < SHORTEST) {
      return list.toJson();
    }
    if (views == null) {
      views = new IdentityHashMap<>();
    }
    View view = new View(list);
    JsonNode node = new ArrayNode(JsonNodeFactory.instance, view);
    views.put(node, view);
    return node;
  }

  /** Ends the loop: from now on the nodes are plain lists. */
  public void close() {
    if (views != null) {
      views.values().forEach(View::close);
      views = null;
    }
  }
}
