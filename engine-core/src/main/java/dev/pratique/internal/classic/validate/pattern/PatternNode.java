package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/** A part of a pattern. Immutable. */
abstract sealed class PatternNode implements Demand.Test permits MapNode, ListNode, ScalarNode {
  /** Where a node lies, since only the keys of labels and annotations may hold wildcards. */
  enum Place {
    METADATA,
    LABELS,
    ELSEWHERE;

    Place below(String name) {
      if (this == METADATA && (name.equals("labels") || name.equals("annotations"))) {
        return LABELS;
      }
      return name.equals("metadata") ? METADATA : ELSEWHERE;
    }
  }

  final JsonNode source;

  PatternNode(JsonNode source) {
    this.source = source;
  }

  static PatternNode of(JsonNode source, Place place) {
    if (source.isObject()) {
      return MapNode.compile(source, place);
    }
    return source.isArray() ? ListNode.compile(source) : new ScalarNode(source);
  }

  /** Matches a value, which is a missing node for a field that is not there. */
  abstract Result match(JsonNode value, Budget budget, @Nullable Report report);

  /** Matches a value whose failure is not the pattern's, as under a conditional anchor. */
  final Result attempt(JsonNode value, Budget budget, @Nullable Report report) {
    if (report == null) {
      return match(value, budget, null);
    }
    report.beginTrial();
    Result result = match(value, budget, report);
    report.endTrial();
    return result;
  }

  @Override
  public final boolean accepts(JsonNode value, Budget budget) {
    return match(value, budget, null) == Result.PASS;
  }

  /** See {@link Pattern#demand}. */
  @Nullable Demand demand() {
    return this;
  }

  /** Returns whether there is an anchor in this node or below it. */
  abstract boolean hasAnchors();

  /** Returns the node for a source like this one's, with as many parts shared as possible. */
  final PatternNode filledWith(JsonNode substituted, Place place) {
    if (Json.same(source, substituted) || (source.isValueNode() && source.equals(substituted))) {
      return this;
    }
    boolean sameShape =
        source.getNodeType() == substituted.getNodeType() && source.size() == substituted.size();
    return sameShape ? refill(substituted, place) : of(substituted, place);
  }

  /** Does the work of {@link #filledWith} for a source of the same type and size. */
  abstract PatternNode refill(JsonNode substituted, Place place);
}
