package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.FailurePolicy;
import dev.pratique.Incubating;
import dev.pratique.MalformedReviewException;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyGate;
import dev.pratique.kubernetes.internal.webhook.CallerKey;
import dev.pratique.kubernetes.internal.webhook.Intake;
import dev.pratique.kubernetes.internal.webhook.Placements;
import dev.pratique.kubernetes.internal.webhook.Route;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers every path that a {@link WebhookRegistration} registers, for any HTTP server.
 *
 * <pre>{@code
 * byte[] json = endpoint.answer(path, timeoutParameter, requestBody).body(); // send with HTTP 200
 * }</pre>
 *
 * <p>A call that cannot be evaluated, because it is too large, too many are under way or the
 * policies are not loaded in time, still gets a complete review with its {@code uid}: a denial, or
 * a warning where failures are ignored. {@code /mutate/fail}, {@code /mutate/ignore}, {@code
 * /validate/fail} and {@code /validate/ignore} together serve all policies, for a webhook
 * configuration that is written by hand.
 *
 * <p>Without {@link Builder#reconcilers} it needs no Kubernetes client. Thread-safe.
 */
public final class AdmissionEndpoint {
  private static final Logger LOG = System.getLogger(AdmissionEndpoint.class.getName());
  private static final int DEFAULT_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;

  private final Supplier<PolicySet> policies;
  private final Predicate<Duration> awaitLoaded;
  private final Exclusions exclusions;
  private final EvaluationOptions options;
  private final @Nullable Reconcilers reconcilers;
  private final @Nullable CallerKey callerKey;
  private final @Nullable PolicyGate gate;
  private final Intake intake;
  private final Intake policyIntake;
  private final Placements placements = new Placements();
  private final Cache<String, Target> targets =
      CacheBuilder.newBuilder().maximumSize(1_000).build();

  /** What a path stands for, with a webhook for each sort of caller. */
  private record Target(Route.Call call, String label, Map<Caller, AdmissionWebhook> webhooks) {
    AdmissionWebhook webhook(Caller caller) {
      return requireNonNull(webhooks.get(caller));
    }
  }

  private enum Caller {
    API_SERVER,
    /** It has no token, but nor may the API server yet. */
    UNKNOWN,
    STRANGER
  }

  private AdmissionEndpoint(Builder builder) {
    long heap = Runtime.getRuntime().maxMemory();
    this.policies = builder.policies;
    this.awaitLoaded = builder.awaitLoaded;
    this.gate = builder.gate;
    this.exclusions = builder.exclusions;
    this.options = builder.options;
    this.reconcilers = builder.reconcilers;
    this.callerKey =
        reconcilers == null || builder.trustsEveryCaller
            ? null
            : reconcilers.cluster().callerKey(exclusions.ownNamespace());
    this.intake = new Intake(builder.concurrency, builder.bodySize, heap / 2);
    this.policyIntake =
        new Intake(Math.max(1, builder.concurrency / 4), builder.bodySize, heap / 8);
  }

  /** Returns a builder. Calls wait for the policies to be loaded, for as long as they can. */
  public static Builder builder(PolicyWatcher policies, Exclusions exclusions) {
    return new Builder(
        policies::current, policies::awaitLoaded, policies.gate(exclusions), exclusions);
  }

  /**
   * Returns a builder for policies from anywhere, such as {@code store::current}. The supplier is
   * asked once for each request; if it throws, the request is refused. The path {@code /policies},
   * which checks policies that are applied to a cluster, is not served.
   */
  public static Builder builder(Supplier<PolicySet> policies, Exclusions exclusions) {
    return new Builder(requireNonNull(policies), patience -> true, null, exclusions);
  }

  private @Nullable Target find(String path) {
    Target target = targets.getIfPresent(path);
    if (target == null) {
      Route.Call call = Route.parse(path).orElse(null);
      if (call != null) {
        target =
            new Target(
                call,
                call.route().label(),
                Map.of(
                    Caller.API_SERVER, newWebhook(call, options),
                    Caller.UNKNOWN, newWebhook(call, options.withoutSideEffects()),
                    Caller.STRANGER,
                        newWebhook(call, options.withoutSideEffects().withoutDataSources())));
        targets.put(path, target);
      }
    }
    return target;
  }

  private Target require(String path) throws MalformedReviewException {
    Target target = find(path);
    if (target == null) {
      throw new MalformedReviewException("no webhook has this path");
    }
    return target;
  }

  private AdmissionWebhook newWebhook(Route.Call call, EvaluationOptions options) {
    return AdmissionWebhook.builder(() -> placements.note(policies.get()))
        .exclusions(exclusions::ofRequests)
        .failurePolicy(call.route().failurePolicy())
        .generatingUser(name -> reconcilers != null && reconcilers.writeAs(name))
        .options(options.withPolicies(it -> placements.serves(call, it) && options.includes(it)))
        .build();
  }

  /** Returns whether a path is that of a webhook. */
  public boolean serves(String path) {
    return isPolicyCheck(path) || find(path) != null;
  }

  private boolean isPolicyCheck(String path) {
    return gate != null && path.equals(Route.POLICY_CHECK);
  }

  /**
   * Answers one call, before the API server stops waiting.
   *
   * @param path the path below the registered URL, such as {@code /validate/fail}; it may hold a
   *     secret, so log {@link Reply#webhook} instead
   * @param timeout the query parameter of that name, such as {@code 10s}, if the call has it
   * @throws MalformedReviewException if the body has no {@code uid}, or the path is not {@linkplain
   *     #serves served}; respond with HTTP 400
   * @throws IOException if the body cannot be read
   */
  public Reply answer(String path, @Nullable String timeout, InputStream body)
      throws IOException, MalformedReviewException {
    Deadline deadline = deadline(timeout);
    try (Intake.Body review = intakeFor(path).read(body, deadline)) {
      return answer(path, review, deadline);
    }
  }

  /** Answers a call whose body has been read, for a server that reads without blocking. */
  @Incubating
  public Reply answer(String path, @Nullable String timeout, byte[] body)
      throws MalformedReviewException {
    Deadline deadline = deadline(timeout);
    try (Intake.Body review = intakeFor(path).take(body, deadline)) {
      return answer(path, review, deadline);
    }
  }

  private Intake intakeFor(String path) {
    return isPolicyCheck(path) ? policyIntake : intake;
  }

  private Reply answer(String path, Intake.Body review, Deadline deadline)
      throws MalformedReviewException {
    if (review.refusal().isPresent()) {
      return refuse(path, review.bytes(), review.refusal().get());
    }
    if (isPolicyCheck(path)) {
      return checkPolicy(review.bytes(), deadline);
    }
    Target target = require(path);
    if (!awaitLoaded.test(deadline.remaining())) {
      return refuse(path, review.bytes(), "the policies are not loaded yet");
    }
    Caller caller = callerOf(target.call, deadline);
    AdmissionWebhook webhook = target.webhook(caller);
    AdmissionWebhook.Answer answer =
        target.call.route().mutating()
            ? webhook.mutate(review.bytes(), deadline)
            : webhook.validate(review.bytes(), deadline);
    if (caller == Caller.API_SERVER) {
      followUp(target.call, review.bytes(), answer);
    }
    return new Reply(target.label, answer.body(), answer.allowed(), false);
  }

  private Caller callerOf(Route.Call call, Deadline deadline) {
    if (callerKey == null || callerKey.accepts(call, deadline)) {
      return Caller.API_SERVER;
    }
    return callerKey.isRegistered() ? Caller.STRANGER : Caller.UNKNOWN;
  }

  private void followUp(Route.Call call, byte[] review, AdmissionWebhook.Answer answer) {
    if (reconcilers == null) {
      return;
    }
    Route route = call.route();
    if (route.mutating()) {
      reconcilers.followUpMutation(answer);
      return;
    }
    if (call.token().isEmpty() && !route.changesOnly()) {
      // A configuration that is written by hand has no webhook just for changes.
      reconcilers.followUp(review, answer, rule -> placements.serves(call, rule.policy()));
    } else {
      reconcilers.followUp(review, answer, rule -> placements.followsUp(call, rule));
    }
  }

  private Reply checkPolicy(byte[] review, Deadline deadline) throws MalformedReviewException {
    try {
      JsonNode answer = requireNonNull(gate).review(review, deadline).orElse(null);
      if (answer != null) {
        return new Reply(
            Route.POLICY_CHECK,
            Trees.bytes(answer),
            answer.at("/response/allowed").asBoolean(),
            false);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "cannot check a policy: {0}", e.toString());
    }
    return refuse(
        Route.POLICY_CHECK, review, "the policy was not checked; see its Ready condition");
  }

  /**
   * Answers a call without evaluating it, for a server that gave up on its body. The start of the
   * body will do, as long as it holds the {@code uid}.
   *
   * @throws MalformedReviewException as {@link #answer(String, String, InputStream)} does
   */
  @Incubating
  public Reply refuse(String path, byte[] start, String reason) throws MalformedReviewException {
    Target target =
        require(isPolicyCheck(path) ? Route.all(false, FailurePolicy.IGNORE).label() : path);
    AdmissionWebhook.Answer answer = target.webhook(Caller.STRANGER).refuse(start, reason);
    return new Reply(
        isPolicyCheck(path) ? path : target.label, answer.body(), answer.allowed(), true);
  }

  /** A fifth of the time is kept for the way here and back. */
  private static Deadline deadline(@Nullable String timeout) {
    Integer seconds =
        timeout != null && timeout.endsWith("s")
            ? Ints.tryParse(timeout.substring(0, timeout.length() - 1))
            : null;
    int allowed = seconds == null || seconds < 1 ? DEFAULT_TIMEOUT : seconds;
    return Deadline.after(Duration.ofMillis(800L * Math.min(allowed, LONGEST_TIMEOUT)));
  }

  /** The answer to one call. Immutable, provided that its body is left unchanged. */
  public static final class Reply {
    private final String webhook;
    private final byte[] body;
    private final boolean allowed;
    private final boolean shed;

    private Reply(String webhook, byte[] body, boolean allowed, boolean shed) {
      this.webhook = webhook;
      this.body = body;
      this.allowed = allowed;
      this.shed = shed;
    }

    /** Returns the AdmissionReview to send with HTTP 200, as JSON in UTF-8. */
    public byte[] body() {
      return body;
    }

    /**
     * Returns one of five names for what was called, such as {@code /validate/fail}, for metrics
     * and logs.
     */
    public String webhook() {
      return webhook;
    }

    /** Returns whether the request is admitted. */
    public boolean allowed() {
      return allowed;
    }

    /** Returns whether the request was answered without being evaluated, for lack of means. */
    public boolean shed() {
      return shed;
    }
  }

  /** Configures an endpoint. Not thread-safe. */
  public static final class Builder {
    private final Supplier<PolicySet> policies;
    private final Predicate<Duration> awaitLoaded;
    private final @Nullable PolicyGate gate;
    private final Exclusions exclusions;
    private EvaluationOptions options = EvaluationOptions.defaults();
    private @Nullable Reconcilers reconcilers;
    private boolean trustsEveryCaller;
    private int concurrency = 128;
    private int bodySize = 8 << 20;

    private Builder(
        Supplier<PolicySet> policies,
        Predicate<Duration> awaitLoaded,
        @Nullable PolicyGate gate,
        Exclusions exclusions) {
      this.policies = policies;
      this.awaitLoaded = awaitLoaded;
      this.gate = gate;
      this.exclusions = requireNonNull(exclusions);
    }

    /**
     * Hands admitted requests on. Without this, no request sets off a rule that generates or
     * mutates existing resources, and policies that are not scanned leave no report. Only the calls
     * on the paths that a {@link WebhookRegistration} registered are handed on, since anybody who
     * reaches the port could make up others. Those others are evaluated {@linkplain
     * EvaluationOptions#withoutSideEffects without side effects} and, from the first registered
     * call on, {@linkplain EvaluationOptions#withoutDataSources without data sources}.
     */
    public Builder reconcilers(Reconcilers reconcilers) {
      this.reconcilers = requireNonNull(reconcilers);
      return this;
    }

    /**
     * Hands every call to the reconcilers, whatever its path. This is for a server that has made
     * sure that the caller is the API server, as by a client certificate.
     */
    @Incubating
    public Builder callersAreAuthenticated() {
      this.trustsEveryCaller = true;
      return this;
    }

    /** Sets the options of each evaluation, but for its phases and deadline. */
    public Builder options(EvaluationOptions options) {
      this.options = requireNonNull(options);
      return this;
    }

    /**
     * Sets how many requests are evaluated at once; 128 by default. A quarter as many again may
     * wait to have a policy checked. Give the server more threads than both together.
     *
     * @throws IllegalArgumentException unless the number is positive
     */
    public Builder maxConcurrentRequests(int requests) {
      this.concurrency = positive(requests);
      return this;
    }

    /**
     * Sets the largest request in bytes. The default, 8 MiB, fits any update that can be stored.
     *
     * @throws IllegalArgumentException unless the number is positive
     */
    public Builder maxBodySize(int bytes) {
      this.bodySize = positive(bytes);
      return this;
    }

    private static int positive(int limit) {
      if (limit <= 0) {
        throw new IllegalArgumentException("a limit has to be positive, not " + limit);
      }
      return limit;
    }

    /** Returns the endpoint. Later changes to this builder do not affect it. */
    public AdmissionEndpoint build() {
      return new AdmissionEndpoint(this);
    }
  }
}
