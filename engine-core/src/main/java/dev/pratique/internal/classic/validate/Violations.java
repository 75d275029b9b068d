package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.Violation;
import dev.pratique.internal.classic.condition.Culprit;
import dev.pratique.internal.classic.condition.Evidence;
import dev.pratique.internal.classic.provenance.Location;
import dev.pratique.internal.classic.validate.pattern.Mismatch;
import dev.pratique.internal.extension.Ground;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which fields made a rule fail, and tells the trace. Nothing in a Secret is quoted. */
final class Violations {
  private record FieldViolation(String path, String reason) implements Violation {
    @Override
    public String toString() {
      return path.isEmpty() ? reason : path + ": " + reason;
    }
  }

  static final int MOST_PER_RULE = Ground.MOST_PER_RULE;

  private static final int LONGEST_VALUE = 120;

  private Violations() {}

  /** A target that is not part of the resource has its failures reported at the root. */
  static List<Violation> ofPattern(
      List<Mismatch> mismatches, JsonNode target, RuleContext context) {
    String base = Locator.find(target, context);
    Map<String, Violation> violations = new LinkedHashMap<>();
    for (Mismatch mismatch : mismatches) {
      String path = base == null ? "" : base + mismatch.pointer();
      String where = base == null ? "at " + mismatch.pointer() + " of the element, " : "";
      String sentence = "wanted " + mismatch.expectation() + ", found %v";
      JsonNode[] values =
          mismatch.expectation().contains("%v")
              ? new JsonNode[] {mismatch.wanted(), mismatch.found()}
              : new JsonNode[] {mismatch.found()};
      Violation violation = new FieldViolation(path, where + fill(sentence, context, values));
      if (violations.putIfAbsent(violation.toString(), violation) == null) {
        Trace trace = context.environment().trace();
        if (trace.isOn()) {
          trace.stepAt(Explanation.Kind.VIOLATION, "", path + ": " + where, sentence, values);
        }
      }
    }
    return List.copyOf(violations.values());
  }

  /**
   * Points at the field that the condition read, or else at the element, if either can be found.
   */
  static List<Violation> ofDenial(
      @Nullable Evidence evidence, @Nullable JsonNode element, RuleContext context) {
    String path = evidence == null ? null : Locator.find(evidence.key(), context);
    if (path == null && evidence != null) {
      path = Locator.find(evidence.value(), context);
    }
    if (path == null && element != null) {
      path = Locator.find(element, context);
    }
    List<JsonNode> keys = evidence == null ? List.of() : keysToList(evidence, context);
    if (evidence != null && keys.size() > 1) {
      return ofKeys(keys, evidence, path, context);
    }
    if (path == null && !keys.isEmpty()) {
      path = Locator.find(keys.get(0), context);
    }
    if (path == null) {
      return List.of();
    }
    return List.of(
        new FieldViolation(
            path, evidence == null ? "denied" : denied(evidence.key(), evidence, context)));
  }

  static List<Ground> grounds(
      List<Culprit> culprits, @Nullable JsonNode element, RuleContext context) {
    String outer = element == null ? "" : requireNonNullElse(Locator.find(element, context), "");
    List<Ground> grounds = new ArrayList<>();
    for (Culprit culprit : culprits) {
      Location location = culprit.location();
      String root = location == null ? null : Locator.find(location.root(), context);
      String within = location == null ? "" : location.pointer();
      Ground ground =
          root == null
              ? new Ground(outer, (culprit.part() + " " + within).strip())
              : new Ground(root + within, culprit.part());
      grounds.addAll(Collections.nCopies(Math.min(culprit.times(), MOST_PER_RULE), ground));
    }
    return grounds;
  }

  private static List<JsonNode> keysToList(Evidence evidence, RuleContext context) {
    return context.environment().options().listsAllViolations()
            && evidence.key().size() <= MOST_PER_RULE
        ? evidence.keysAtFault(context.environment().budget())
        : List.of();
  }

  /** Each key counts, so that one more is a new violation even where it has no field of its own. */
  private static List<Violation> ofKeys(
      List<JsonNode> keys, Evidence evidence, @Nullable String shared, RuleContext context) {
    List<Violation> violations = new ArrayList<>();
    for (JsonNode key : keys) {
      String path = shared == null ? Locator.find(key, context) : shared;
      violations.add(new FieldViolation(path == null ? "" : path, denied(key, evidence, context)));
    }
    return violations;
  }

  private static String denied(JsonNode key, Evidence evidence, RuleContext context) {
    return fill("denied, since %v " + evidence.operator() + " %v", context, key, evidence.value());
  }

  private static String fill(String sentence, RuleContext context, JsonNode... values) {
    boolean secret = context.subject().kind().equals("Secret");
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (JsonNode value : values) {
      int hole = sentence.indexOf("%v", from);
      text.append(sentence, from, hole)
          .append(
              value.isMissingNode()
                  ? "nothing"
                  : secret ? "<hidden>" : JsonText.abbreviated(value, LONGEST_VALUE));
      from = hole + 2;
    }
    return text.append(sentence, from, sentence.length()).toString();
  }
}
