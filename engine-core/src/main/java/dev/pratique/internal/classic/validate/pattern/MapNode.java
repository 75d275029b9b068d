package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Demand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map of a pattern. Anchored keys are visited first, in order of their text. Then come global
 * anchors and keys with anchors further down, in reverse order, and then the other keys in order.
 */
final class MapNode extends PatternNode {
  private final Member[] members;
  private final int anchorCount;
  private final boolean hasAnchors;

  private MapNode(JsonNode source, Member[] members) {
    super(source);
    this.members = members;
    int anchors = 0;
    while (anchors < members.length && members[anchors].turn == Member.Turn.ANCHOR) {
      anchors++;
    }
    this.anchorCount = anchors;
    this.hasAnchors = members.length > 0 && members[0].turn != Member.Turn.PLAIN;
  }

  static MapNode compile(JsonNode source, Place place) {
    Member[] members = new Member[source.size()];
    int count = 0;
    for (Map.Entry<String, JsonNode> field : source.properties()) {
      members[count++] = Member.compile(field.getKey(), field.getValue(), place);
    }
    return sorted(source, members);
  }

  private static MapNode sorted(JsonNode source, Member[] members) {
    Arrays.sort(members);
    return new MapNode(source, members);
  }

  @Override
  PatternNode refill(JsonNode substituted, Place place) {
    Member[] filled = new Member[members.length];
    for (int i = 0; i < members.length; i++) {
      JsonNode value = substituted.get(members[i].key);
      if (value == null) {
        return compile(substituted, place);
      }
      filled[i] = members[i].filledWith(value, place);
    }
    return sorted(substituted, filled);
  }

  @Override
  boolean hasAnchors() {
    return hasAnchors;
  }

  @Override
  Result match(JsonNode value, Budget budget, @Nullable Report report) {
    if (value instanceof ObjectNode object) {
      return matchMembers(
          report == null ? members : membersToReport(object, report), object, budget, report);
    }
    if (report != null) {
      report.fail(
          report.path(),
          "pattern and resource have different structures. Path: "
              + report.path()
              + ". Expected map[string]interface {}, found "
              + (value.isNumber() ? "float64" : GoText.type(value)),
          report.mismatch("a map like %v", source, value));
    }
    return Result.FAIL;
  }

  @Override
  @Nullable Demand demand() {
    List<Demand> parts = new ArrayList<>();
    for (Member member : members) {
      Demand part = member.demand();
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return parts.isEmpty() ? this : new Demand.All(parts);
  }

  /** A wildcard key takes the turn of the key that it finds, which decides the failing path. */
  private Member[] membersToReport(ObjectNode object, Report report) {
    Member[] resolved = new Member[members.length];
    for (int i = 0; i < members.length; i++) {
      resolved[i] = members[i].resolve(object, report);
    }
    Arrays.sort(resolved);
    return resolved;
  }

  private Result matchMembers(
      Member[] inOrder, ObjectNode object, Budget budget, @Nullable Report report) {
    int mark = Report.mark(report);
    boolean failed = false;
    boolean applied = false;
    boolean ruledOut = false;
    boolean skipped = false;
    for (int i = 0; i < anchorCount; i++) {
      int before = Report.mark(report);
      Result result = inOrder[i].match(object, budget, report);
      if (result == Result.PASS) {
        applied = true;
      } else if (result.isSkip()) {
        // A skip from further down gives way to any sibling that applies; these two do not.
        ruledOut |= result == Result.GLOBAL_SKIP || inOrder[i].isConditional();
        skipped = true;
      } else if (ruledOut) {
        Report.dropSince(report, before);
      } else if (Report.goesOn(report)) {
        failed = true;
      } else {
        return Report.keepFailures(report, mark);
      }
    }
    if (skipped && !failed) {
      if (ruledOut || !applied) {
        return Result.SKIP;
      }
      Report.dropSince(report, mark);
    }
    for (int i = anchorCount; i < inOrder.length; i++) {
      Result result = inOrder[i].match(object, budget, report);
      if (result == Result.FAIL && Report.goesOn(report)) {
        failed = true;
      } else if (result != Result.PASS && !failed) {
        return result;
      }
    }
    return failed ? Report.keepFailures(report, mark) : Result.PASS;
  }
}
