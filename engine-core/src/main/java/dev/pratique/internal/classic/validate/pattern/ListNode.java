package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import org.jspecify.annotations.Nullable;

/**
 * A list of a pattern. If its first element is a map or a scalar, every element of the value must
 * match that one, and any others are ignored. A list of lists is matched position by position.
 */
final class ListNode extends PatternNode {
  final PatternNode[] elements;
  private final boolean hasAnchors;

  private ListNode(JsonNode source, PatternNode[] elements) {
    super(source);
    this.elements = elements;
    boolean anchors = false;
    for (PatternNode element : elements) {
      anchors |= element.hasAnchors();
    }
    this.hasAnchors = anchors;
  }

  static ListNode compile(JsonNode source) {
    PatternNode[] elements = new PatternNode[source.size()];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = PatternNode.of(source.get(i), Place.ELSEWHERE);
    }
    return new ListNode(source, elements);
  }

  @Override
  PatternNode refill(JsonNode substituted, Place place) {
    PatternNode[] filled = new PatternNode[elements.length];
    for (int i = 0; i < filled.length; i++) {
      filled[i] = elements[i].filledWith(substituted.get(i), Place.ELSEWHERE);
    }
    return new ListNode(substituted, filled);
  }

  @Override
  boolean hasAnchors() {
    return hasAnchors;
  }

  @Override
  Result match(JsonNode value, Budget budget, @Nullable Report report) {
    if (!(value instanceof ArrayNode list) || elements.length == 0) {
      return refuse(value, report);
    }
    if (elements[0] instanceof ScalarNode scalar) {
      return scalar.match(list, budget, report);
    }
    boolean byPosition = elements[0] instanceof ListNode;
    int count = byPosition ? elements.length : list.size();
    if (list.size() < count) {
      return refuse(value, report);
    }
    budget.spend(count);
    int mark = Report.mark(report);
    boolean failed = false;
    boolean applied = false;
    for (int i = 0; i < count; i++) {
      Result result = matchElement(elements[byPosition ? i : 0], list, i, budget, report);
      if (result == Result.PASS) {
        applied = true;
      } else if (result == Result.FAIL) {
        failed = true;
        if (!Report.goesOn(report)) {
          break;
        }
      }
    }
    if (failed) {
      return Report.keepFailures(report, mark);
    }
    if (applied || count == 0) {
      Report.dropSince(report, mark);
      return Result.PASS;
    }
    return Result.SKIP;
  }

  @Override
  @Nullable Demand demand() {
    if (elements.length == 0 || !(elements[0] instanceof MapNode map)) {
      return this;
    }
    Demand ofElement = map.demand();
    return ofElement == null ? null : new Demand.Each(ofElement);
  }

  private static Result matchElement(
      PatternNode pattern, ArrayNode list, int index, Budget budget, @Nullable Report report) {
    if (report == null) {
      return pattern.match(list.get(index), budget, null);
    }
    report.enter(Integer.toString(index));
    Result result = pattern.match(list.get(index), budget, report);
    report.leave();
    return result;
  }

  private Result refuse(JsonNode value, @Nullable Report report) {
    if (report == null) {
      return Result.FAIL;
    }
    String path = report.path();
    Mismatch mismatch = report.mismatch("a list like %v", source, value);
    if (!value.isArray()) {
      String problem = ", resource does not satisfy the expected overlay pattern";
      report.fail(path, "validation rule failed at path " + path + problem, mismatch);
    } else if (elements.length == 0) {
      report.fail(path, "pattern Array empty", mismatch);
    } else {
      report.fail(
          "",
          "validate Array failed, array length mismatch, resource Array len is "
              + value.size()
              + " and pattern Array len is "
              + elements.length,
          mismatch);
    }
    return Result.FAIL;
  }
}
