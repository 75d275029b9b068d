package dev.pratique.internal.extension.environment;

import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.internal.value.budget.Budget;
import java.time.Instant;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The surroundings of one evaluation. Not thread-safe. */
public final class Environment {
  private final Settings settings;
  private final EvaluationOptions options;
  private final Budget budget;
  private final Trace trace;
  private @Nullable Instant now;
  private int failedLookups;
  private boolean hasAuthoredVariables;

  public Environment(Settings settings, EvaluationOptions options, Trace trace) {
    this.settings = settings;
    this.options = options;
    this.trace = trace;
    Optional<Deadline> deadline = options.deadline();
    this.budget =
        deadline.isPresent()
            ? new Budget(settings.limits(), deadline.get())
            : Budget.of(settings.limits());
  }

  /** Returns surroundings for an expression that runs outside any rule. */
  public static Environment of(Settings settings) {
    return new Environment(settings, EvaluationOptions.defaults(), Trace.off());
  }

  public Settings settings() {
    return settings;
  }

  public EvaluationOptions options() {
    return options;
  }

  public Budget budget() {
    return budget;
  }

  public Trace trace() {
    return trace;
  }

  public Sources sources() {
    return new Sources(settings, budget, trace, this::noteFailedLookup);
  }

  public void noteFailedLookup() {
    failedLookups++;
  }

  /** Returns how often a data source has failed so far. Finding nothing is no failure. */
  public int failedLookups() {
    return failedLookups;
  }

  /** Returns the same instant throughout, so that a decision can be replayed. */
  public Instant now() {
    if (now == null) {
      now = settings.clock().instant();
    }
    return now;
  }

  /** Notes that a context entry holds authored text with variables, so values need a search. */
  public void noteAuthoredVariables() {
    hasAuthoredVariables = true;
  }

  public boolean hasAuthoredVariables() {
    return hasAuthoredVariables;
  }

  public RandomGenerator random() {
    return settings.random().get();
  }
}
