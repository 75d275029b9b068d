package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.FailurePolicy;
import dev.pratique.MalformedReviewException;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyGate;
import dev.pratique.kubernetes.internal.webhook.Intake;
import dev.pratique.kubernetes.internal.webhook.Route;
import dev.pratique.kubernetes.internal.webhook.Routing;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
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
 * a warning where failures are ignored. Thread-safe.
 */
public final class AdmissionEndpoint {
  private static final Logger LOG = System.getLogger(AdmissionEndpoint.class.getName());
  private static final int DEFAULT_TIMEOUT = 10;
  private static final int LONGEST_TIMEOUT = 30;

  private final PolicyWatcher policies;
  private final Exclusions exclusions;
  private final EvaluationOptions options;
  private final @Nullable Reconcilers reconcilers;
  private final Intake intake;
  private final Intake policyIntake;
  private final PolicyGate gate;
  private final Routing routing;
  private final Map<String, Hook> shared = new HashMap<>();

  private record Hook(Route route, AdmissionWebhook webhook) {}

  private AdmissionEndpoint(Builder builder) {
    this.policies = builder.policies;
    this.exclusions = builder.exclusions;
    this.options = builder.options;
    this.reconcilers = builder.reconcilers;
    this.intake = new Intake(builder.concurrency, builder.bodySize);
    this.policyIntake = new Intake(Math.max(1, builder.concurrency / 4), builder.bodySize);
    this.routing = new Routing(policies.policies());
    this.gate = new PolicyGate(policies.engine());
    Route.shared().forEach(route -> shared.put(route.path(), hook(route)));
  }

  /** Returns a builder. */
  public static Builder builder(PolicyWatcher policies, Exclusions exclusions) {
    return new Builder(policies, exclusions);
  }

  private Hook hook(Route route) {
    return new Hook(
        route,
        exclusions
            .newWebhook(policies::current)
            .only(route.failurePolicy())
            .options(options.withPolicies(it -> routing.serves(route, it) && options.includes(it)))
            .build());
  }

  /** Returns whether a path is that of a webhook. */
  public boolean serves(String path) {
    return shared.containsKey(path)
        || path.equals(Route.POLICY_CHECK)
        || Route.parse(path).isPresent();
  }

  /**
   * Answers one call, before the API server stops waiting.
   *
   * @param path the path below the registered URL, such as {@code /validate/fail}
   * @param timeout the query parameter of that name, such as {@code 10s}, if the call has it
   * @throws MalformedReviewException if the body has no {@code uid}, or the path is not {@linkplain
   *     #serves served}; respond with HTTP 400
   * @throws IOException if the body cannot be read
   */
  public Reply answer(String path, @Nullable String timeout, InputStream body)
      throws IOException, MalformedReviewException {
    Deadline deadline = deadline(timeout);
    if (path.equals(Route.POLICY_CHECK)) {
      return checkPolicy(body, deadline);
    }
    Hook hook = shared.get(path);
    if (hook == null) {
      hook =
          hook(
              Route.parse(path)
                  .orElseThrow(() -> new MalformedReviewException("no webhook has this path")));
    }
    try (Intake.Body review = intake.read(body)) {
      if (review.refusal().isPresent()) {
        return refuse(hook, review, review.refusal().get());
      }
      if (!policies.awaitLoaded(deadline.remaining())) {
        return refuse(hook, review, "the policies are not loaded yet");
      }
      return evaluate(hook, review.bytes(), deadline);
    }
  }

  private Reply evaluate(Hook hook, byte[] review, Deadline deadline)
      throws MalformedReviewException {
    boolean mutating = hook.route().mutating();
    AdmissionWebhook.Answer answer =
        mutating
            ? hook.webhook().mutate(review, deadline)
            : hook.webhook().validate(review, deadline);
    if (!mutating && reconcilers != null) {
      reconcilers.followUp(review, answer, policy -> routing.serves(hook.route(), policy));
    }
    return new Reply(answer.body(), answer.allowed(), false);
  }

  private Reply checkPolicy(InputStream body, Deadline deadline)
      throws IOException, MalformedReviewException {
    Hook lenient = requireNonNull(shared.get(new Route(false, FailurePolicy.IGNORE, "").path()));
    try (Intake.Body review = policyIntake.read(body)) {
      try {
        JsonNode answer =
            review.refusal().isPresent()
                ? null
                : gate.review(review.bytes(), deadline).orElse(null);
        if (answer != null) {
          return new Reply(Trees.bytes(answer), answer.at("/response/allowed").asBoolean(), false);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      } catch (RuntimeException e) {
        LOG.log(Level.WARNING, "cannot check a policy: {0}", e.toString());
      }
      return refuse(lenient, review, "the policy was not checked; see its Ready condition");
    }
  }

  private static Reply refuse(Hook hook, Intake.Body review, String reason)
      throws MalformedReviewException {
    AdmissionWebhook.Answer answer = hook.webhook().refuse(review.bytes(), reason);
    return new Reply(answer.body(), answer.allowed(), true);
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
    private final byte[] body;
    private final boolean allowed;
    private final boolean shed;

    private Reply(byte[] body, boolean allowed, boolean shed) {
      this.body = body;
      this.allowed = allowed;
      this.shed = shed;
    }

    /** Returns the AdmissionReview to send with HTTP 200, as JSON in UTF-8. */
    public byte[] body() {
      return body;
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
    private final PolicyWatcher policies;
    private final Exclusions exclusions;
    private EvaluationOptions options = EvaluationOptions.defaults();
    private @Nullable Reconcilers reconcilers;
    private int concurrency = 128;
    private int bodySize = 8 << 20;

    private Builder(PolicyWatcher policies, Exclusions exclusions) {
      this.policies = requireNonNull(policies);
      this.exclusions = requireNonNull(exclusions);
    }

    /**
     * Hands admitted requests on. Without this, no request sets off a rule that generates or
     * mutates existing resources, and policies that are not scanned leave no report.
     */
    public Builder reconcilers(Reconcilers reconcilers) {
      this.reconcilers = requireNonNull(reconcilers);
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
