package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.value.json.Json;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes that step into a value. */
final class Paths {
  static final ExpressionNode CURRENT = new Current();

  private static final int KEYS_PER_STEP = 16;

  private Paths() {}

  static ExpressionNode fields(List<String> keys) {
    // Parsers intern keys, so most comparisons end at the identity check.
    return new Fields(keys.stream().map(String::intern).toArray(String[]::new));
  }

  /** Returns the node that applies each step to the result of the one before. */
  static ExpressionNode chain(List<ExpressionNode> steps) {
    return steps.size() == 1 ? steps.get(0) : new Chain(steps);
  }

  private static final class Current extends ExpressionNode {
    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return search.whole(current);
    }
  }

  private static final class Fields extends ExpressionNode {
    private final String[] keys;

    Fields(String[] keys) {
      super(1 + keys.length / KEYS_PER_STEP);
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
  static final class ComputedField extends ExpressionNode {
    private final ExpressionNode key;

    ComputedField(ExpressionNode key) {
      super(key);
      this.key = key;
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      return search.field(current, key.value(current, search).asText());
    }
  }

  static final class Chain extends ExpressionNode {
    private final ExpressionNode[] steps;

    private Chain(List<ExpressionNode> steps) {
      super(steps);
      this.steps = steps.toArray(new ExpressionNode[0]);
    }

    ExpressionNode last() {
      return steps[steps.length - 1];
    }

    ExpressionNode withoutLast() {
      return chain(Arrays.asList(steps).subList(0, steps.length - 1));
    }

    @Override
    @Nullable JsonNode evaluate(JsonNode current, Search search) {
      JsonNode value = current;
      for (int i = 0; i < steps.length && value != null; i++) {
        value = steps[i].evaluate(value, search);
      }
      return value;
    }
  }

  static final class Index extends ExpressionNode {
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

  static final class Slice extends ExpressionNode {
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
