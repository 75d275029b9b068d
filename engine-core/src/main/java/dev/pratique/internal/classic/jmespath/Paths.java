package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.value.json.Json;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The nodes that step into a value. */
final class Paths {
  static final Node CURRENT = new Current();

  // Longer chains are split, so that they count towards the depth and the budget.
  private static final int LONGEST_CHAIN = 16;

  private Paths() {}

  static Node field(String key) {
    // Parsers intern keys, so most comparisons end at the identity check.
    return new Fields(new String[] {key.intern()});
  }

  /** Returns the node that applies one node to the result of another. */
  static Node then(Node first, Node second) {
    if (first instanceof Current) {
      return second;
    }
    if (first instanceof Fields head
        && second instanceof Fields tail
        && head.keys.length < LONGEST_CHAIN) {
      String[] keys = Arrays.copyOf(head.keys, head.keys.length + tail.keys.length);
      System.arraycopy(tail.keys, 0, keys, head.keys.length, tail.keys.length);
      return new Fields(keys);
    }
    return new Chain(first, second);
  }

  private static final class Current extends Node {
    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return search.whole(current);
    }
  }

  private static final class Fields extends Node {
    private final String[] keys;

    Fields(String[] keys) {
      this.keys = keys;
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = current;
      for (int i = 0; i < keys.length && value != null; i++) {
        value = search.field(value, keys[i]);
      }
      return value;
    }
  }

  /** A field whose name is worked out in each search. */
  static final class ComputedField extends Node {
    private final Node key;

    ComputedField(Node key) {
      super(key);
      this.key = key;
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      return search.field(current, key.value(current, search).asText());
    }
  }

  static final class Chain extends Node {
    final Node first;
    final Node second;

    private Chain(Node first, Node second) {
      super(first, second);
      this.first = first;
      this.second = second;
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = first.evaluate(current, search);
      return value == null ? null : second.evaluate(value, search);
    }
  }

  static final class Index extends Node {
    private final long index;

    Index(long index) {
      this.index = index;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      long at = index < 0 ? index + current.size() : index;
      return current.isArray() && at >= 0 && at < current.size()
          ? current.get((int) at)
          : NullNode.getInstance();
    }
  }

  static final class Slice extends Node {
    private final @Nullable Long start;
    private final @Nullable Long stop;
    private final long step;

    Slice(@Nullable Long start, @Nullable Long stop, long step) {
      this.start = start;
      this.stop = stop;
      this.step = Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, step));
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      if (!current.isArray()) {
        return NullNode.getInstance();
      }
      if (step == 0) {
        throw new ExpressionException("Invalid slice, step cannot be 0");
      }
      int length = current.size();
      long from = start != null ? clamp(start, length) : step > 0 ? 0 : length - 1;
      long to = stop != null ? clamp(stop, length) : step > 0 ? length : -1;
      ArrayNode slice = Json.array();
      for (long i = from; step > 0 ? i < to : i > to; i += step) {
        slice.add(current.get((int) i));
      }
      return slice;
    }

    private long clamp(long bound, int length) {
      long at = bound < 0 ? bound + length : bound;
      return step > 0 ? Math.max(0, Math.min(at, length)) : Math.max(-1, Math.min(at, length - 1));
    }
  }
}
