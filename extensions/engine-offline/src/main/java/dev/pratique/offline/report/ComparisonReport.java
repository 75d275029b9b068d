package dev.pratique.offline.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Incubating;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.compare.PolicyComparison;
import dev.pratique.offline.compare.RuleChange;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Sums up the comparisons of many resources: first what changes for each policy, then the
 * resources. Of those it keeps only the ones that it will show. Not thread-safe.
 */
@Incubating
public final class ComparisonReport {
  private final int examples;
  private final Map<String, Map<String, Integer>> changesByPolicy = new TreeMap<>();
  private final Map<String, Integer> verdicts = new TreeMap<>();
  private final StringBuilder details = new StringBuilder();
  private int compared;
  private int differing;
  private int shown;
  private int unmatched;

  /**
   * Starts a report that shows up to some number of resources for each way in which a rule changes.
   */
  public static ComparisonReport showing(int examples) {
    return new ComparisonReport(examples);
  }

  private ComparisonReport(int examples) {
    this.examples = examples;
  }

  /** Adds the comparison of the resource at a position. */
  public void add(Position position, PolicyComparison comparison) {
    compared++;
    unmatched += comparison.isMatched() ? 0 : 1;
    if (!comparison.differs()) {
      return;
    }
    differing++;
    boolean isExample = comparison.changes().isEmpty() && shown < examples;
    for (RuleChange change : comparison.changes()) {
      isExample |=
          changesByPolicy
                  .computeIfAbsent(change.policy(), unseen -> new TreeMap<>())
                  .merge(rules(change) + ": " + effects(change), 1, Integer::sum)
              <= examples;
    }
    if (comparison.oldVerdict() != comparison.newVerdict()) {
      verdicts.merge(verdicts(comparison), 1, Integer::sum);
    }
    if (isExample) {
      shown++;
      describe(position, comparison);
    }
  }

  private void describe(Position position, PolicyComparison comparison) {
    StringBuilder text =
        new StringBuilder(
            position
                + " "
                + Descriptions.subject(comparison.request())
                + ": "
                + verdicts(comparison)
                + "\n");
    for (RuleChange change : comparison.changes()) {
      String message =
          change.message().isEmpty()
              ? ""
              : ": " + String.join(" ", change.message().lines().toList());
      text.append("  ")
          .append(change.policy())
          .append(": ")
          .append(effects(change))
          .append(message)
          .append('\n');
    }
    details.append(Printable.lines(text + comparison.writtenDifferences().indent(2)));
  }

  private static String rules(RuleChange change) {
    String before = change.oldRules().isEmpty() ? "(none)" : String.join(", ", change.oldRules());
    String after = change.newRules().isEmpty() ? "(none)" : String.join(", ", change.newRules());
    return before.equals(after) ? before : before + " => " + after;
  }

  private static String effects(RuleChange change) {
    return change.before() == change.after()
        ? "writes otherwise"
        : Descriptions.word(change.before()) + " -> " + Descriptions.word(change.after());
  }

  private static String verdicts(PolicyComparison comparison) {
    String before = Descriptions.word(comparison.oldVerdict());
    return comparison.oldVerdict() == comparison.newVerdict()
        ? before + " as before"
        : before + " -> " + Descriptions.word(comparison.newVerdict());
  }

  /** Returns how many resources were added. */
  public int compared() {
    return compared;
  }

  /** Returns how many of them differ. */
  public int differing() {
    return differing;
  }

  /** Returns the totals, and the number of resources for each change of each policy. */
  public JsonNode summaryJson() {
    ObjectNode json = Json.object().put("compared", compared).put("unmatched", unmatched);
    ObjectNode policies = json.putObject("policies");
    changesByPolicy.forEach((policy, changes) -> changes.forEach(policies.putObject(policy)::put));
    return json;
  }

  /** Returns all that differs for one resource. */
  public static JsonNode json(Position position, PolicyComparison comparison) {
    Request request = comparison.request();
    ObjectNode json =
        Json.object()
            .put("position", position.toString())
            .put("kind", request.kind())
            .put("namespace", request.namespace())
            .put("name", request.name())
            .put("oldVerdict", comparison.oldVerdict().name())
            .put("newVerdict", comparison.newVerdict().name())
            .put("patchDiffers", comparison.patchDiffers())
            .put("otherResourcesDiffer", comparison.otherResourcesDiffer());
    json.set("changedPolicies", Json.array(comparison.changedPolicies()));
    ArrayNode changes = json.putArray("changes");
    for (RuleChange change : comparison.changes()) {
      ObjectNode entry =
          changes
              .addObject()
              .put("policy", change.policy())
              .put("before", change.before().name())
              .put("after", change.after().name())
              .put("message", change.message());
      entry.set("oldRules", Json.array(change.oldRules()));
      entry.set("newRules", Json.array(change.newRules()));
    }
    return json.put("details", comparison.toString());
  }

  /** Returns the report as text. */
  @Override
  public String toString() {
    StringBuilder summary = new StringBuilder();
    changesByPolicy.forEach(
        (policy, changes) -> {
          summary.append(policy).append('\n');
          changes.forEach((change, count) -> summary.append(row(count, change)));
        });
    if (!verdicts.isEmpty()) {
      summary.append("Verdicts of all policies together\n");
      verdicts.forEach((change, count) -> summary.append(row(count, change)));
    }
    return (differing == 0 ? "" : Printable.lines(summary.toString()) + "\n" + details + "\n")
        + differing
        + " of "
        + compared
        + " resources differ"
        + (shown == differing
            ? ""
            : "; " + shown + " are shown, and --policy shows all of one policy")
        + (unmatched == 0 ? "" : "; no rule of either set matched " + unmatched);
  }

  private static String row(int count, String change) {
    return String.format(Locale.ROOT, "%7d  %s\n", count, change);
  }
}
