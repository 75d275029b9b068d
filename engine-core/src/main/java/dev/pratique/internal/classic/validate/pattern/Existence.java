package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The existence anchor: each map in the pattern's list must match some element of the value. */
final class Existence {
  private Existence() {}

  static Result match(PatternNode pattern, JsonNode value, Budget budget, @Nullable Report report) {
    if (!value.isArray()) {
      String problem = "Existence ^ () anchor can be used only on list/array type resource";
      return misused("resource type " + GoText.type(value), problem, pattern, value, report);
    }
    if (!(pattern instanceof ListNode list)) {
      String problem = "Pattern has to be of list to compare against resource";
      return misused(
          "pattern type " + GoText.type(pattern.source), problem, pattern, value, report);
    }
    Result result = Result.PASS;
    for (PatternNode wanted : list.elements) {
      if (!(wanted instanceof MapNode)) {
        String problem = "Pattern has to be of type map to compare against items in resource";
        return misused("pattern type []interface {}", problem, pattern, value, report);
      }
      if (anyMatches(wanted, value, budget, report)) {
        continue;
      }
      if (report != null) {
        report.fail(
            report.path(),
            "existence anchor validation failed at path " + report.path(),
            report
                .mismatch("an element like %v", wanted.source, value)
                .withCulprits(List.of(wanted.source)));
      }
      result = Result.FAIL;
      if (!Report.goesOn(report)) {
        break;
      }
    }
    return result;
  }

  private static boolean anyMatches(
      PatternNode wanted, JsonNode list, Budget budget, @Nullable Report report) {
    budget.spend(list.size());
    int mark = Report.mark(report);
    for (int i = 0; i < list.size(); i++) {
      Result result = wanted.attempt(list.get(i), budget, report);
      Report.dropSince(report, mark);
      if (result == Result.PASS) {
        return true;
      }
    }
    return false;
  }

  private static Result misused(
      String type, String problem, PatternNode pattern, JsonNode value, @Nullable Report report) {
    if (report != null) {
      report.fail(
          report.path(),
          "invalid " + type + ": " + problem,
          report.mismatch("a list with elements like %v", pattern.source, value));
    }
    return Result.FAIL;
  }
}
