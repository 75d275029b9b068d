package dev.pratique.internal.evaluation.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pratique.AdmissionWebhook;
import dev.pratique.EvaluationOptions;
import dev.pratique.FailurePolicy;
import dev.pratique.PolicySet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link AdmissionWebhook.Builder}. */
public final class WebhookBuilder implements AdmissionWebhook.Builder {
  private final Supplier<PolicySet> policies;
  private @Nullable FailurePolicy only;
  private List<Exclusions.Filter> filters = List.of();
  private Exclusions.Names users = Exclusions.Names.of(List.of());
  private Exclusions.Names groups = users;
  private Exclusions.Names roles = users;
  private Exclusions.Names clusterRoles = users;
  private EvaluationOptions options = EvaluationOptions.defaults();

  public WebhookBuilder(Supplier<PolicySet> policies) {
    this.policies = requireNonNull(policies);
  }

  @Override
  public WebhookBuilder only(FailurePolicy failurePolicy) {
    only = requireNonNull(failurePolicy);
    return this;
  }

  @Override
  public WebhookBuilder resourceFilters(String text) {
    filters = Exclusions.Filter.parseAll(text);
    return this;
  }

  @Override
  public WebhookBuilder excludeUsers(List<String> names) {
    users = Exclusions.Names.of(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeGroups(List<String> names) {
    groups = Exclusions.Names.of(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeRoles(List<String> names) {
    roles = Exclusions.Names.of(names);
    return this;
  }

  @Override
  public WebhookBuilder excludeClusterRoles(List<String> names) {
    clusterRoles = Exclusions.Names.of(names);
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
    return new Webhook(
        policies,
        new Exclusions(filters, users, groups, roles, clusterRoles),
        requireNonNullElse(served, FailurePolicy.FAIL),
        given.withPolicies(
            policy ->
                policy.appliesAtAdmission()
                    && (served == null || policy.failurePolicy() == served)
                    && given.includes(policy)));
  }
}
