package dev.pratique.internal.evaluation.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pratique.AdmissionWebhook;
import dev.pratique.EvaluationOptions;
import dev.pratique.FailurePolicy;
import dev.pratique.PolicySet;
import dev.pratique.RequestExclusions;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link AdmissionWebhook.Builder}. */
public final class WebhookBuilder implements AdmissionWebhook.Builder {
  private final Supplier<PolicySet> policies;
  private @Nullable FailurePolicy only;
  private FailurePolicy failurePolicy = FailurePolicy.FAIL;
  private Predicate<String> generatingUser = name -> false;
  private RequestExclusions fixed = ExclusionLists.NONE;
  private @Nullable Supplier<RequestExclusions> changing;
  private EvaluationOptions options = EvaluationOptions.defaults();

  public WebhookBuilder(Supplier<PolicySet> policies) {
    this.policies = requireNonNull(policies);
  }

  @Override
  public WebhookBuilder only(FailurePolicy failurePolicy) {
    only = requireNonNull(failurePolicy);
    return failurePolicy(failurePolicy);
  }

  @Override
  public WebhookBuilder failurePolicy(FailurePolicy failurePolicy) {
    this.failurePolicy = requireNonNull(failurePolicy);
    return this;
  }

  @Override
  public WebhookBuilder generatingUser(Predicate<String> isItsName) {
    generatingUser = requireNonNull(isItsName);
    return this;
  }

  @Override
  public WebhookBuilder resourceFilters(String text) {
    fixed = fixed.withResourceFilters(text);
    return this;
  }

  @Override
  public WebhookBuilder excludeUsers(List<String> names) {
    fixed = fixed.withUsers(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeGroups(List<String> names) {
    fixed = fixed.withGroups(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeRoles(List<String> names) {
    fixed = fixed.withRoles(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeClusterRoles(List<String> names) {
    fixed = fixed.withClusterRoles(names);
    return this;
  }

  @Override
  public WebhookBuilder exclusions(Supplier<RequestExclusions> exclusions) {
    changing = requireNonNull(exclusions);
    return this;
  }

  @Override
  public WebhookBuilder options(EvaluationOptions options) {
    this.options = requireNonNull(options);
    return this;
  }

  @Override
  public AdmissionWebhook build() {
    FailurePolicy served = only;
    EvaluationOptions given = options;
    RequestExclusions stated = fixed;
    return new Webhook(
        policies,
        requireNonNullElse(changing, () -> stated),
        failurePolicy,
        generatingUser,
        given.withPolicies(
            policy ->
                policy.appliesAtAdmission()
                    && (served == null || policy.failurePolicy() == served)
                    && given.includes(policy)));
  }
}
