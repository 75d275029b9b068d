package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Rule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.EvaluationListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the listeners of one evaluation what happens, and keeps its explanation. */
final class Observers {
  private final List<EvaluationListener> listeners;
  private final @Nullable List<Explanation.Step> steps;
  private final Trace trace;
  private final long started;
  private long ruleStarted;

  private Observers(List<EvaluationListener> listeners, boolean explains) {
    this.listeners = listeners;
    this.steps = explains ? new ArrayList<>() : null;
    this.trace = explains || wantSteps(listeners) ? Trace.on() : Trace.off();
    this.started = listeners.isEmpty() ? 0 : System.nanoTime();
  }

  static Observers of(Settings settings, EvaluationOptions options) {
    List<EvaluationListener> all =
        options.listeners().isEmpty()
            ? settings.listeners()
            : Stream.concat(settings.listeners().stream(), options.listeners().stream()).toList();
    return new Observers(all, options.explains());
  }

  private static boolean wantSteps(List<EvaluationListener> listeners) {
    for (EvaluationListener listener : listeners) {
      try {
        if (listener.wantsSteps()) {
          return true;
        }
      } catch (Exception | LinkageError | StackOverflowError e) {
        log(e);
      }
    }
    return false;
  }

  Trace trace() {
    return trace;
  }

  boolean isActive() {
    return trace.isOn() || !listeners.isEmpty();
  }

  void ruleStarts(Subject subject) {
    if (isActive()) {
      trace.noteKind(subject.kind());
      ruleStarted = System.nanoTime();
    }
  }

  void ruleEnded(RuleTurn turn, List<StagedResult> results) {
    Rule rule = turn.entry().rule();
    Duration took = Duration.ofNanos(System.nanoTime() - ruleStarted);
    if (trace.isOn()) {
      if (!(turn.outcome() instanceof Outcome.Deferred)) {
        traceResults(turn.subject().resource(), results);
      }
      for (Explanation.Step step :
          trace.finish(
              rule, results.stream().anyMatch(result -> result.outcome().patched() != null))) {
        if (steps != null) {
          steps.add(step);
        }
        tell(
            listener -> {
              if (listener.wantsSteps()) {
                listener.onStep(step);
              }
            });
      }
    }
    results.forEach(result -> tell(listener -> listener.onResult(result, took)));
  }

  private void traceResults(JsonNode original, List<StagedResult> results) {
    JsonNode before = original;
    for (StagedResult result : results) {
      JsonNode after = result.patchedResource().orElse(before);
      for (JsonNode operation : JsonDiff.between(before, after)) {
        trace.stepAt(
            Explanation.Kind.PATCH,
            Json.text(operation, "op") + " ",
            Json.text(operation, "path"),
            operation.has("value") ? ": %v" : "",
            operation.has("value") ? new JsonNode[] {operation.get("value")} : new JsonNode[0]);
      }
      before = after;
      trace.step(
          Explanation.Kind.RESULT,
          result.status().name().toLowerCase(Locale.ROOT) + ": %v",
          TextNode.valueOf(result.message()));
    }
    if (results.isEmpty()) {
      trace.step(Explanation.Kind.RESULT, "does not apply");
    }
  }

  @Nullable Explanation explanation() {
    return steps == null ? null : new RecordedExplanation(List.copyOf(steps));
  }

  void decided(Decision decision) {
    if (!listeners.isEmpty()) {
      Duration took = Duration.ofNanos(System.nanoTime() - started);
      tell(listener -> listener.onDecision(decision, took));
    }
  }

  private void tell(Consumer<EvaluationListener> event) {
    for (EvaluationListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (Exception | LinkageError | StackOverflowError e) {
        log(e);
      }
    }
  }

  private static void log(Throwable e) {
    System.getLogger("dev.pratique")
        .log(System.Logger.Level.WARNING, "an evaluation listener failed", e);
  }
}
