package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.validate.pattern.Pattern;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.Budget;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What fills the holes of an overlay while it is applied once. */
final class Filling {
  private final List<JsonNode> values;
  private final @Nullable Pattern[] patterns;
  private final Budget budget;
  private final Trace trace;
  private final @Nullable OpenLists loop;

  Filling(List<JsonNode> values, Budget budget, Trace trace, @Nullable OpenLists loop) {
    this.loop = loop;
    this.trace = trace;
    this.values = values;
    this.patterns = new Pattern[values.size()];
    this.budget = budget;
  }

  Budget budget() {
    return budget;
  }

  Trace trace() {
    return trace;
  }

  @Nullable KeyedList openList(JsonNode list) {
    return loop == null ? null : loop.find(list);
  }

  JsonNode value(int hole) {
    return values.get(hole);
  }

  /** Compiles a condition once, however many list elements it is tried on. */
  Pattern pattern(int hole) {
    Pattern pattern = patterns[hole];
    if (pattern == null) {
      pattern = Pattern.of(MergeScalars.quoted(values.get(hole)));
      patterns[hole] = pattern;
    }
    return pattern;
  }
}
