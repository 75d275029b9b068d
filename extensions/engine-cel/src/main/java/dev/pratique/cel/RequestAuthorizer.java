package dev.pratique.cel;

import static java.util.Objects.requireNonNull;

import dev.pratique.Action;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import java.util.function.Supplier;

/**
 * Authorizes requests with the ValidatingPolicies whose {@code evaluation.mode} is {@code HTTP} or
 * {@code Envoy}.
 *
 * <p>Policies are asked in the order of their set, and the first that gives a response decides. One
 * that cannot be evaluated denies, unless its {@code failurePolicy} is {@code Ignore}. One whose
 * {@code validationActions} lack {@code Deny} has a result, but no say. A request that no policy
 * answers is denied, unless {@link #allowingUnanswered} says otherwise.
 *
 * <p>Immutable and thread-safe.
 */
@Incubating
public final class RequestAuthorizer {
  private final Supplier<PolicySet> policies;
  private final EvaluationOptions options;
  private final boolean allowsUnanswered;

  private RequestAuthorizer(
      Supplier<PolicySet> policies, EvaluationOptions options, boolean allowsUnanswered) {
    this.policies = policies;
    this.options = options;
    this.allowsUnanswered = allowsUnanswered;
  }

  /** Returns an authorizer for fixed policies. */
  public static RequestAuthorizer of(PolicySet policies) {
    requireNonNull(policies);
    return following(() -> policies);
  }

  /** Returns an authorizer that asks for the current policies on each check. */
  public static RequestAuthorizer following(Supplier<PolicySet> policies) {
    return new RequestAuthorizer(requireNonNull(policies), EvaluationOptions.defaults(), false);
  }

  /**
   * Returns a copy that allows a request if no policy gives a response, for policies that only ever
   * deny.
   */
  public RequestAuthorizer allowingUnanswered() {
    return new RequestAuthorizer(policies, options, true);
  }

  /**
   * Returns a copy that evaluates with these options, such as a deadline, a listener or an
   * explanation.
   */
  public RequestAuthorizer withOptions(EvaluationOptions other) {
    return new RequestAuthorizer(policies, requireNonNull(other), allowsUnanswered);
  }

  /** Asks the policies in the mode {@code HTTP}. */
  public Authorization checkHttp(HttpCheck request) {
    return check(Request.httpCheck(request.toJson()));
  }

  /**
   * Asks the policies in the mode {@code Envoy}.
   *
   * @param checkRequest an {@code envoy.service.auth.v3.CheckRequest} in protobuf's JSON form:
   *     text, a tree or a map
   * @throws dev.pratique.InvalidInputException if it is text that is not one document
   */
  public Authorization checkEnvoy(Object checkRequest) {
    return check(Request.envoyCheck(checkRequest));
  }

  private Authorization check(Request request) {
    Decision decision = policies.get().evaluate(request, options);
    for (RuleResult result : decision.results()) {
      if (result.denies() || (result.action() == Action.ENFORCE && result.response().isPresent())) {
        return new Authorization(!result.denies(), result, decision);
      }
    }
    return new Authorization(allowsUnanswered, null, decision);
  }
}
