package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a mutating {@code foreach}. Each patch works on what the one before it left, but
 * {@code request.object} catches up only between entries.
 */
final class ForEachMutation implements RulePatch {
  private static final Outcome UNCHANGED = Outcome.skip("0 elements processed");
  private static final List<String> REQUEST_OBJECT = List.of("request", "object");

  private record Entry(Loop loop, boolean descends, RulePatch body) {}

  private final List<Entry> entries = new ArrayList<>();
  private final boolean patchesRequest;

  ForEachMutation(PatchSpec.ForEach loops, boolean patchesRequest, ClassicToolchain toolchain) {
    this.patchesRequest = patchesRequest;
    for (PatchSpec.ForEach.Entry entry : loops.entries()) {
      entries.add(
          new Entry(
              Loop.compile(entry.loop(), toolchain),
              entry.descends(),
              entry.body() instanceof PatchSpec.ForEach nested
                  ? new ForEachMutation(nested, patchesRequest, toolchain)
                  : Patch.compile(entry.body(), entry.loop().source(), true, toolchain)));
    }
  }

  @Override
  public JsonNode apply(
      JsonNode resource, Scope outer, RuleContext context, @Nullable PatchSeries around) {
    if (around != null && isOnePatch()) {
      return run(entries.get(0), resource, outer, context, around);
    }
    JsonNode result = resource;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      Scope scope =
          patchesRequest && !Json.same(result, resource)
              ? outer.withPath(REQUEST_OBJECT, result)
              : outer;
      PatchSeries series = new PatchSeries();
      JsonNode patched = run(entry, result, scope, context, series);
      series.end();
      result = Json.equal(patched, result) ? result : patched;
    }
    return result;
  }

  /** Several entries show each other the resource, and so cannot join the series around them. */
  private boolean isOnePatch() {
    return entries.size() == 1
        && (!(entries.get(0).body instanceof ForEachMutation nested) || nested.isOnePatch());
  }

  private static JsonNode run(
      Entry entry, JsonNode resource, Scope scope, RuleContext context, PatchSeries series) {
    JsonNode elements = entry.loop.requiredElements(scope);
    JsonNode result = resource;
    try {
      for (int step = 0; step < elements.size(); step++) {
        int index = entry.descends ? elements.size() - 1 - step : step;
        if (!elements.get(index).isNull()) {
          Scope inner = entry.loop.enter(scope, elements.get(index), index, context);
          if (admits(entry.loop, inner, index)) {
            result = entry.body.apply(result, inner, context, series);
          }
        }
      }
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to mutate elements: " + e.getMessage());
    }
    return result;
  }

  private static boolean admits(Loop loop, Scope inner, int index) {
    try {
      return loop.admits(inner);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to evaluate mutate.foreach[" + index + "].preconditions: " + e.getMessage());
    }
  }

  @Override
  public Outcome unchanged() {
    return UNCHANGED;
  }
}
