package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import org.jspecify.annotations.Nullable;

/**
 * A compiled pattern. Immutable.
 *
 * <p><b>How it works.</b> A pattern is a tree of {@link PatternNode}s in the shape of its source:
 * maps, lists and scalars, with anchors, operators, quantities and wildcards already parsed and the
 * keys of each map already in the order in which they are visited. Matching walks that tree beside
 * the resource, and each node answers pass, fail or skip. A skip starts at a conditional or global
 * anchor that is not met, and travels up until a list or a map has something else that applied.
 *
 * <p>Nearly every walk ends in a pass, so {@link #matches} keeps no path and builds no text. Only
 * after it has said no does {@link #describe} take the same walk, through the same code, with a
 * {@link Report} that follows the path and collects what did not match.
 *
 * <p>A pattern with variables is compiled as it is written. For each request, {@link #filledWith}
 * compiles the values that substitution has changed and shares all other nodes.
 */
public final class Pattern {
  private final PatternNode root;

  private Pattern(PatternNode root) {
    this.root = root;
  }

  /** Compiles any tree. Text that looks like a variable is taken literally. */
  public static Pattern of(JsonNode pattern) {
    return new Pattern(PatternNode.of(pattern, PatternNode.Place.ELSEWHERE));
  }

  /** Returns what {@link #of} would for this pattern's source with its variables substituted. */
  public Pattern filledWith(JsonNode substituted) {
    return new Pattern(root.filledWith(substituted, PatternNode.Place.ELSEWHERE));
  }

  /** Returns whether the value passes, as opposed to failing or being skipped. */
  public boolean matches(JsonNode value, Budget budget) {
    return root.match(value, budget, null) == Result.PASS;
  }

  /** Returns a demand that only values which pass meet; null if the pattern has conditions. */
  public @Nullable Demand demand() {
    return root.demand();
  }

  /** Says how a value fares and why: with up to so many failures. */
  public PatternVerdict describe(JsonNode value, Budget budget, int mostFailures) {
    Report report = new Report(mostFailures, budget);
    return report.verdict(root.match(value, budget, report));
  }

  /** Adds a step for each anchor whose field the value lacks. */
  public void explainAbsentFields(JsonNode value, Trace trace) {
    new AbsentFields(trace).explain(root.source, value, "");
  }

  /**
   * Returns the one text that this matches, alone or as all of a list; null if there are others.
   */
  public @Nullable String onlyText() {
    String text = root.source.textValue();
    return text != null && TextPattern.matchesOnlyItself(text) ? text : null;
  }
}
