package dev.pratique.internal.extension.environment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.Rule;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the steps of the current rule. Test {@link #isOn} before building one.
 *
 * <p>A step keeps its values apart from its sentence, so that all of a rule's values can be
 * withheld once it turns out to have seen a Secret: anything might have been derived from it. So
 * never put data from a resource or a source into the sentence itself.
 */
public final class Trace {
  private static final String HIDDEN = "<hidden>";
  private static final int LONGEST_VALUE = 300;
  private static final int MOST_STEPS_PER_RULE = 2_000;

  private record Pending(
      Explanation.Kind kind, String lead, String path, String sentence, List<JsonNode> values) {}

  private record Step(Rule rule, Explanation.Kind kind, String text, List<JsonNode> values)
      implements Explanation.Step {}

  private final @Nullable List<Pending> pending;
  private boolean sawSecret;
  private boolean resourceHoldsSecret;

  private Trace(@Nullable List<Pending> pending) {
    this.pending = pending;
  }

  public static Trace off() {
    return new Trace(null);
  }

  public static Trace on() {
    return new Trace(new ArrayList<>());
  }

  public boolean isOn() {
    return pending != null;
  }

  /** Adds a step. Each {@code %v} in the sentence stands for the next value. */
  public void step(Explanation.Kind kind, String sentence, JsonNode... values) {
    stepAt(kind, "", "", sentence, values);
  }

  /** Adds a step about a path, which is withheld like a value: a variable can make a key. */
  public void stepAt(
      Explanation.Kind kind, String lead, String path, String sentence, JsonNode... values) {
    if (pending == null) {
      return;
    }
    if (pending.size() < MOST_STEPS_PER_RULE || kind == Explanation.Kind.RESULT) {
      pending.add(new Pending(kind, lead, path, sentence, List.of(values)));
    } else if (pending.size() == MOST_STEPS_PER_RULE) {
      pending.add(new Pending(kind, "", "", "further steps of this rule are left out", List.of()));
    }
  }

  /** Notes that the current rule has been given resources of this kind. */
  public void noteKind(String kind) {
    sawSecret |= kind.equals("Secret") || kind.equals("SecretList");
  }

  /** Notes that the current rule has been given this resource, or list of resources. */
  public void noteValue(JsonNode value) {
    if (isOn()) {
      noteKind(Json.text(value, "kind"));
      (value.isArray() ? value : value.path("items"))
          .forEach(item -> noteKind(Json.text(item, "kind")));
    }
  }

  /**
   * Returns the steps of the rule that has just ended, and starts afresh.
   *
   * @param mutated whether the rule changed the resource, and so may have put what it saw there
   */
  public List<Explanation.Step> finish(Rule rule, boolean mutated) {
    if (pending == null) {
      return List.of();
    }
    List<Explanation.Step> steps = new ArrayList<>();
    for (Pending step : pending) {
      // Matching looks at names, labels and users only, and is what most needs explaining.
      boolean hidden = resourceHoldsSecret || (sawSecret && step.kind != Explanation.Kind.MATCH);
      steps.add(new Step(rule, step.kind, text(step, hidden), hidden ? List.of() : step.values));
    }
    pending.clear();
    resourceHoldsSecret |= sawSecret && mutated;
    sawSecret = false;
    return steps;
  }

  private static String text(Pending step, boolean hidden) {
    StringBuilder text =
        new StringBuilder(step.lead).append(hidden && !step.path.isEmpty() ? HIDDEN : step.path);
    int from = 0;
    for (JsonNode value : step.values) {
      int hole = step.sentence.indexOf("%v", from);
      if (hole < 0) {
        break;
      }
      text.append(step.sentence, from, hole).append(hidden ? HIDDEN : abbreviated(value));
      from = hole + 2;
    }
    return text.append(step.sentence, from, step.sentence.length()).toString();
  }

  private static String abbreviated(JsonNode value) {
    try {
      return value.isMissingNode() ? "nothing" : JsonText.abbreviated(value, LONGEST_VALUE);
    } catch (EvaluationException | AbortException e) {
      // Printing `request` looks up the user's roles.
      return "<unavailable>";
    }
  }
}
