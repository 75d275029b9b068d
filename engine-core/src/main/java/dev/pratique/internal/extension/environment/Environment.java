package dev.pratique.internal.extension.environment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What one evaluation runs with: settings, options, budget, trace and data sources. Not
 * thread-safe.
 */
public final class Environment {
  private final Settings settings;
  private final EvaluationOptions options;
  private final Budget budget;
  private final Trace trace;
  private @Nullable Instant now;
  private @Nullable Map<MemoKey<?>, Object> memos;
  private @Nullable Policy policy;
  private @Nullable Request request;

  private @Nullable Set<Policy> givenSecrets;
  private @Nullable Set<Policy> missingData;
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

  /** Returns an environment for an expression that runs outside any rule. */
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

  /** Starts a rule: it gets a fresh budget, and its calls are kept within its policy's reach. */
  public void enter(Policy policy, Request request) {
    budget.reset();
    this.policy = policy;
    this.request = request;
  }

  /** Returns the data sources as the running rule may use them. */
  public Sources sources() {
    String home = policy == null ? null : policy.namespace().orElse(null);
    boolean isDryRun = request != null && request.isDryRun();
    return sources(new Boundary(home, !isDryRun && options.allowsSideEffects()));
  }

  /** Ends the rule if the caller is not to see what the host's sources hold. */
  public void requireDataSources() {
    if (!options.allowsDataSources()) {
      throw new AbortException("the rule reads a data source, which is closed to this caller");
    }
  }

  /** Returns the data sources for a document that only an administrator can write. */
  public Sources unboundedSources() {
    return sources(new Boundary(null, true));
  }

  private Sources sources(Boundary boundary) {
    return new Sources(this, boundary);
  }

  /** Notes that the running rule has been given this resource, or list of resources of one kind. */
  public void noteValue(JsonNode value) {
    trace.noteValue(value);
    noteKind(Json.text(value, "kind"));
    noteKind(Json.text((value.isArray() ? value : value.path("items")).path(0), "kind"));
  }

  void noteKind(String kind) {
    if (kind.equals("Secret") || kind.equals("SecretList")) {
      givenSecrets = withRunningPolicy(givenSecrets);
    }
  }

  void noteMissingData() {
    missingData = withRunningPolicy(missingData);
  }

  private Set<Policy> withRunningPolicy(@Nullable Set<Policy> known) {
    Set<Policy> policies = known == null ? new HashSet<>() : known;
    if (policy != null) {
      policies.add(policy);
    }
    return policies;
  }

  /** Returns whether a source has given a policy a Secret. */
  public boolean gaveSecretTo(Policy reader) {
    return givenSecrets != null && givenSecrets.contains(reader);
  }

  /** Returns whether a source has failed a policy. */
  public boolean failed(Policy reader) {
    return missingData != null && missingData.contains(reader);
  }

  /** Returns a value that all rules of this evaluation share, making it on first use. */
  @SuppressWarnings("unchecked") // Only this method stores values, each under a key of its type.
  public <T> T memo(MemoKey<T> key, Supplier<T> initial) {
    if (memos == null) {
      memos = new HashMap<>();
    }
    Map<MemoKey<?>, Object> known = memos;
    T value = (T) known.get(key);
    if (value == null) {
      value = initial.get();
      known.put(key, value);
    }
    return value;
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
    return options.random().orElseGet(settings.random());
  }
}
