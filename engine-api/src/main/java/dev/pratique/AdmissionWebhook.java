package dev.pratique;

import dev.pratique.internal.provider.Provider;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Answers the API server: AdmissionReview bytes in, AdmissionReview bytes out, for any HTTP server.
 *
 * <pre>{@code
 * AdmissionWebhook webhook = AdmissionWebhook.builder(store::current).build();
 * byte[] response = webhook.validate(body, Deadline.after(Duration.ofSeconds(9))).body();
 * }</pre>
 *
 * <p>Whatever goes wrong once the request's {@code uid} has been read, the answer is a complete
 * review with that {@code uid}, to be sent with HTTP 200. Thread-safe.
 */
public interface AdmissionWebhook {
  /**
   * Returns a builder. The supplier is asked once per request; if it throws, the request is
   * refused.
   */
  static Builder builder(Supplier<PolicySet> policies) {
    return Provider.get().newWebhookBuilder(policies);
  }

  /**
   * Answers a mutating call. Keep the deadline shorter than the call's {@code timeout} parameter.
   */
  Answer mutate(byte[] review, Deadline deadline) throws MalformedReviewException;

  /** Answers a validating call. Rules that only audit wait for {@link Answer#followUp}. */
  Answer validate(byte[] review, Deadline deadline) throws MalformedReviewException;

  /** Answers as both calls would together: mutation, then validation of the result. */
  Answer mutateAndValidate(byte[] review, Deadline deadline) throws MalformedReviewException;

  /**
   * Answers without evaluating, for a host that is overloaded, not ready or shutting down: a denial
   * with code 503, or a warning if this webhook serves {@link FailurePolicy#IGNORE}. The start of a
   * body will do, as long as it holds the {@code uid}.
   */
  Answer refuse(byte[] review, String reason) throws MalformedReviewException;

  /** The answer to one call. Immutable, provided that its body is left unchanged. */
  interface Answer {
    /** Returns the AdmissionReview to send, as JSON in UTF-8. */
    byte[] body();

    /** Returns the {@code uid} of the request and the response. */
    String uid();

    /** Returns whether the request is admitted. */
    boolean allowed();

    /** Returns the decision; nothing if the request was excluded, malformed or refused. */
    Optional<Decision> decision();

    /**
     * Evaluates what could wait until the answer had gone: the {@link Phase#AUDIT} and {@link
     * Phase#GENERATE} phases, on the same policy set. There is nothing to do after a mutating call,
     * a denial, a dry run or a request that was not evaluated. Each call evaluates anew, on the
     * calling thread.
     */
    Optional<Decision> followUp();
  }

  /**
   * Configures a webhook. Nothing is excluded by default. The lists of users, groups and roles take
   * wildcards, and an entry that starts with {@code !} takes back what the others exclude. A later
   * call of a method replaces the earlier one. Not thread-safe.
   */
  interface Builder {
    /**
     * Serves only the policies with this failure policy, as a webhook registered with it should.
     */
    Builder only(FailurePolicy failurePolicy);

    /**
     * Answers what cannot be decided as a webhook with this failure policy should, and leaves the
     * choice of policies to the {@link #options}.
     */
    @Incubating
    Builder failurePolicy(FailurePolicy failurePolicy);

    /**
     * Tells the name of the user who writes generated resources. No namespaced policy changes or
     * denies what that user writes for a cluster-wide one. By default nobody is that user.
     */
    @Incubating
    Builder generatingUser(Predicate<String> isItsName);

    /**
     * Admits resources unevaluated, by filters in Kyverno's form: {@code [Event,*,*]
     * [*,kube-system,*]}.
     *
     * @throws IllegalArgumentException if the text is not in that form
     */
    Builder resourceFilters(String filters);

    /** Admits the requests of these users unevaluated. */
    Builder excludeUsers(List<String> names);

    /** Admits the requests of these groups unevaluated. */
    Builder excludeGroups(List<String> names);

    /** Admits the requests of users with these Roles, as {@code namespace:name}, unevaluated. */
    Builder excludeRoles(List<String> names);

    /** Admits the requests of users with these ClusterRoles unevaluated. */
    Builder excludeClusterRoles(List<String> names);

    /**
     * Asks this supplier for the exclusions on each request, so that they can change. They take the
     * place of what the other methods exclude.
     */
    @Incubating
    Builder exclusions(Supplier<RequestExclusions> exclusions);

    /** Sets the options of each evaluation, but for its phases and deadline. */
    Builder options(EvaluationOptions options);

    /** Returns the webhook. Later changes to this builder do not affect it. */
    AdmissionWebhook build();
  }
}
