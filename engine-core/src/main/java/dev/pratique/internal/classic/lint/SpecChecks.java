package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.WebhookSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the settings of a ClusterPolicy or Policy, and what its rules have to agree on. */
final class SpecChecks {
  private static final int LONGEST_TIMEOUT = 30;

  private SpecChecks() {}

  static void check(PolicySpec policy, PolicyBounds bounds) {
    CommonChecks.requireShortName(policy.metadata().name());
    webhook(policy.webhook());
    ActionChecks.check(policy.failureAction(), bounds);
    if (bounds.isNamespaced() && !policy.failureAction().overrides().isEmpty()) {
      policy
          .failureAction()
          .overrideList()
          .error(
              Code.OUTSIDE_NAMESPACE,
              "a Policy cannot have overrides for namespaces",
              "remove them, or make it a ClusterPolicy");
    }
    if (policy.generateExistingOnPolicyUpdate().isPresent()) {
      policy
          .generateExistingOnPolicyUpdate()
          .error(
              Code.DEPRECATED,
              "`generateExistingOnPolicyUpdate` is no longer supported",
              "use `generateExisting` in the rule's `generate`");
    }
    if (policy.rules().isEmpty()) {
      policy.spec().warning(Code.SUSPICIOUS, "the policy has no rules", "add them under `rules`");
    }
    if (!policy.admission().isOn()) {
      withoutAdmission(policy);
    }
    Set<String> names = new HashSet<>();
    for (RuleSpec rule : policy.rules()) {
      if (!names.add(rule.name().text())) {
        rule.name()
            .error(
                Code.DUPLICATE_NAME,
                "there is already a rule named `" + rule.name().text() + "`",
                "give each rule its own name");
      }
    }
  }

  private static void webhook(WebhookSpec webhook) {
    superseded(webhook.deprecatedFailurePolicy(), webhook.failurePolicy());
    superseded(webhook.deprecatedTimeoutSeconds(), webhook.timeoutSeconds());
    for (Field timeout : List.of(webhook.deprecatedTimeoutSeconds(), webhook.timeoutSeconds())) {
      if (timeout.intOr(1) < 1 || timeout.intOr(1) > LONGEST_TIMEOUT) {
        timeout.error(
            Code.INVALID_VALUE,
            "a webhook cannot have a timeout of " + timeout.intOr(1) + " seconds",
            "use 1 to " + LONGEST_TIMEOUT);
      }
    }
  }

  private static void superseded(Field old, Field current) {
    if (old.isPresent() && current.isPresent()) {
      old.error(
          Code.CONFLICTING_FIELDS,
          "`"
              + old.key()
              + "` cannot be used together with `webhookConfiguration."
              + current.key()
              + "`",
          "remove this one, which is deprecated");
    }
  }

  private static void withoutAdmission(PolicySpec policy) {
    Field admission = policy.admission().source();
    if (!policy.background().isOn()) {
      admission.error(
          Code.CONFLICTING_FIELDS,
          "with `admission` and `background` both off, the policy never runs",
          "switch one of them on");
    } else if (policy.rules().stream().anyMatch(rule -> rule.validation().isEmpty())) {
      admission.error(
          Code.NEEDS_ADMISSION,
          "only a policy of `validate` rules can have `admission` off",
          "switch it on, or move the other rules");
    }
  }
}
