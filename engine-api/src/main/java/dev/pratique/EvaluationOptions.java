package dev.pratique;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.EvaluationListener;
import dev.pratique.spi.VariableSource;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one request is evaluated. Immutable: each {@code with} method returns a copy. */
public final class EvaluationOptions {
  private static final EvaluationOptions DEFAULTS = new EvaluationOptions(new Values());

  private final Values values;

  private EvaluationOptions(Values values) {
    this.values = values;
  }

  /**
   * Returns all phases but {@link Phase#CLEANUP}, all policies, and the timeout of the {@link
   * Limits}.
   */
  public static EvaluationOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Returns the options of a background scan: validation and image checks of a stored resource, by
   * the policies that {@linkplain Policy#appliesInBackground allow it}, and no mutation.
   */
  public static EvaluationOptions backgroundScan() {
    return DEFAULTS
        .withPhases(Phase.VALIDATE, Phase.AUDIT)
        .with(copy -> copy.backgroundScan = true);
  }

  /** Runs only these phases. */
  public EvaluationOptions withPhases(Phase first, Phase... rest) {
    return with(copy -> copy.phases = Collections.unmodifiableSet(EnumSet.of(first, rest)));
  }

  /** Runs only the policies that this test accepts. It replaces an earlier test. */
  public EvaluationOptions withPolicies(Predicate<? super Policy> filter) {
    return with(copy -> copy.policies = requireNonNull(filter));
  }

  /**
   * Makes the rules that have not finished by then errors. A deadline is a moment, so set a new one
   * for each evaluation.
   */
  public EvaluationOptions withDeadline(Deadline deadline) {
    return with(copy -> copy.deadline = requireNonNull(deadline));
  }

  /** Gives variables their values from outside, as a values file does. */
  public EvaluationOptions withVariables(VariableSource variables) {
    return with(copy -> copy.variables = requireNonNull(variables));
  }

  /** Adds an observer of this evaluation to those of the engine. */
  public EvaluationOptions withListener(EvaluationListener listener) {
    return with(
        copy ->
            copy.listeners =
                Stream.concat(values.listeners.stream(), Stream.of(requireNonNull(listener)))
                    .toList());
  }

  /**
   * Records an {@link Explanation}. Every rule is then looked at, not only those indexed for the
   * request.
   */
  public EvaluationOptions withExplanation() {
    return with(copy -> copy.explain = true);
  }

  /**
   * Lists every field that breaks a pattern, where Kyverno stops at the first. Messages stay the
   * same. A pattern or a loop stops after 5,000 violations.
   */
  public EvaluationOptions withAllViolations() {
    return with(copy -> copy.allViolations = true);
  }

  /** Runs only the rules that this test accepts. It replaces an earlier test. */
  @Incubating
  public EvaluationOptions withRules(Predicate<? super Rule> filter) {
    return with(copy -> copy.rules = requireNonNull(filter));
  }

  /**
   * Keeps the policies' own calls from having an effect, as in a dry run or a {@link
   * #backgroundScan}: a POST to the Kubernetes API is sent as a dry run, and one to another service
   * is an error unless its handler {@linkplain dev.pratique.spi.CallHandler#onlyReads vouches for
   * it}.
   */
  @Incubating
  public EvaluationOptions withoutSideEffects() {
    return with(copy -> copy.effectless = true);
  }

  /**
   * Keeps what the host's sources hold from a caller who is not trusted with it. A rule that reads
   * anything but the request, its Namespace, its user's roles and signatures is an error.
   */
  @Incubating
  public EvaluationOptions withoutDataSources() {
    return with(copy -> copy.dataless = true);
  }

  /** Returns false after {@link #withoutDataSources}. */
  @Incubating
  public boolean allowsDataSources() {
    return !values.dataless;
  }

  /**
   * Fills in defaults after each mutation of a MutatingAdmissionPolicy, as the API server does. The
   * function returns a copy of a resource, with its defaults.
   */
  @Incubating
  public EvaluationOptions withServerDefaults(UnaryOperator<JsonNode> defaults) {
    return with(copy -> copy.serverDefaults = requireNonNull(defaults));
  }

  /** Returns what {@link #withServerDefaults} was given. */
  @Incubating
  public Optional<UnaryOperator<JsonNode>> serverDefaults() {
    return Optional.ofNullable(values.serverDefaults);
  }

  /** Draws from this source of randomness, and not the engine's, so that a run can be repeated. */
  @Incubating
  public EvaluationOptions withRandom(RandomGenerator random) {
    return with(copy -> copy.random = requireNonNull(random));
  }

  /** Returns the source of randomness, if one was set. */
  @Incubating
  public Optional<RandomGenerator> random() {
    return Optional.ofNullable(values.random);
  }

  /** Returns whether the policies' own calls may have an effect, if the request is no dry run. */
  @Incubating
  public boolean allowsSideEffects() {
    return !values.effectless && !values.backgroundScan;
  }

  /** Returns whether a rule is to be run, if its policy is. */
  @Incubating
  public boolean includesRule(Rule rule) {
    return values.rules.test(rule);
  }

  /** Returns the phases to run. */
  public Set<Phase> phases() {
    return values.phases;
  }

  /** Returns whether a policy is to be run. */
  public boolean includes(Policy policy) {
    return (!values.backgroundScan || policy.appliesInBackground() || mutatesStored(policy))
        && values.policies.test(policy);
  }

  /** A policy that opts out of scans has only opted out of reports, not of mutating what exists. */
  private boolean mutatesStored(Policy policy) {
    return values.phases.equals(EnumSet.of(Phase.GENERATE))
        && policy.rules().stream().anyMatch(rule -> rule.background().mutatesScannedResource());
  }

  /** Returns whether this is a {@link #backgroundScan}. */
  public boolean isBackgroundScan() {
    return values.backgroundScan;
  }

  /** Returns the deadline, if one was set. */
  public Optional<Deadline> deadline() {
    return Optional.ofNullable(values.deadline);
  }

  /** Returns the source of variables, if one was set. */
  public Optional<VariableSource> variables() {
    return Optional.ofNullable(values.variables);
  }

  /** Returns the observers of this evaluation. */
  public List<EvaluationListener> listeners() {
    return values.listeners;
  }

  /** Returns whether an explanation is recorded. */
  public boolean explains() {
    return values.explain;
  }

  /**
   * Does what {@link #withAllViolations} does, and finds all that makes a {@code deny} hold, as a
   * baseline needs it. This evaluates the conditions that Kyverno would pass over too.
   */
  @Incubating
  public EvaluationOptions withViolationsToldApart() {
    return withAllViolations().with(copy -> copy.apart = true);
  }

  /** Returns whether all that makes a {@code deny} hold is found. */
  @Incubating
  public boolean tellsViolationsApart() {
    return values.apart;
  }

  /** Returns whether every violation is listed. */
  public boolean listsAllViolations() {
    return values.allViolations;
  }

  private EvaluationOptions with(Consumer<Values> change) {
    Values copy = values.copy();
    change.accept(copy);
    return new EvaluationOptions(copy);
  }

  private static final class Values {
    Set<Phase> phases = Collections.unmodifiableSet(EnumSet.range(Phase.MUTATE, Phase.GENERATE));
    Predicate<? super Policy> policies = policy -> true;
    List<EvaluationListener> listeners = List.of();
    @Nullable Deadline deadline;
    @Nullable RandomGenerator random;
    @Nullable VariableSource variables;
    Predicate<? super Rule> rules = rule -> true;
    @Nullable UnaryOperator<JsonNode> serverDefaults;
    boolean effectless;
    boolean dataless;
    boolean backgroundScan;
    boolean explain;
    boolean allViolations;
    boolean apart;

    Values copy() {
      Values copy = new Values();
      copy.phases = phases;
      copy.policies = policies;
      copy.rules = rules;
      copy.effectless = effectless;
      copy.dataless = dataless;
      copy.serverDefaults = serverDefaults;
      copy.listeners = listeners;
      copy.deadline = deadline;
      copy.random = random;
      copy.variables = variables;
      copy.backgroundScan = backgroundScan;
      copy.explain = explain;
      copy.allViolations = allViolations;
      copy.apart = apart;
      return copy;
    }
  }
}
