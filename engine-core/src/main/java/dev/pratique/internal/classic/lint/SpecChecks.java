package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks the settings of a ClusterPolicy or Policy, and has each of its rules checked. */
final class SpecChecks {
  private static final int LONGEST_NAME = 63;
  private static final int LONGEST_TIMEOUT = 30;
  private static final List<String> RULE_TYPES =
      List.of("validate", "mutate", "generate", "verifyImages");

  private SpecChecks() {}

  static void check(Field spec, Reach reach, Toolchain toolchain) {
    name(spec.root().get("metadata").get("name"));
    webhook(spec);
    actions(
        spec.get("validationFailureAction"), spec.get("validationFailureActionOverrides"), reach);
    if (reach.isNamespaced() && spec.get("validationFailureActionOverrides").hasContent()) {
      spec.get("validationFailureActionOverrides")
          .error(
              Code.OUTSIDE_NAMESPACE,
              "a Policy cannot have overrides for namespaces",
              "remove them, or make it a ClusterPolicy");
    }
    if (spec.get("generateExistingOnPolicyUpdate").isPresent()) {
      spec.get("generateExistingOnPolicyUpdate")
          .error(
              Code.DEPRECATED,
              "`generateExistingOnPolicyUpdate` is no longer supported",
              "use `generateExisting` in the rule's `generate`");
    }
    List<Field> rules = spec.get("rules").elements();
    if (rules.isEmpty()) {
      spec.warning(Code.SUSPICIOUS, "the policy has no rules", "add them under `rules`");
    }
    boolean background = spec.get("background").booleanOr(true);
    if (!spec.get("admission").booleanOr(true)) {
      withoutAdmission(spec.get("admission"), rules, background);
    }
    boolean hasTargets =
        rules.stream().anyMatch(rule -> rule.get("mutate").get("targets").hasContent());
    Set<String> names = new HashSet<>();
    for (Field rule : rules) {
      Field name = rule.get("name");
      name(name);
      if (!names.add(name.text())) {
        name.error(
            Code.DUPLICATE_NAME,
            "there is already a rule named `" + name.text() + "`",
            "give each rule its own name");
      }
      boolean unattended = background || MutationChecks.runsOnPolicyUpdate(rule);
      MatchChecks.check(rule, reach, unattended);
      VariableChecks.check(rule, unattended, hasTargets, toolchain.templates());
      ReferenceChecks.check(rule, toolchain.templates());
      body(rule, reach);
      Advice.give(rule, background);
    }
  }

  private static void body(Field rule, Reach reach) {
    Shapes.atMostOne(rule, RULE_TYPES, "put it in a rule of its own");
    ContextChecks.check(rule);
    ConditionChecks.check(rule.get("preconditions"));
    Field validate = rule.get("validate");
    if (validate.isPresent()) {
      actions(validate.get("failureAction"), validate.get("failureActionOverrides"), reach);
      ValidationChecks.check(validate);
    }
    if (rule.get("mutate").hasContent()) {
      MutationChecks.check(rule, reach);
    }
    if (rule.get("generate").hasContent()) {
      GenerationChecks.check(rule.get("generate"), reach);
    }
    celPreconditions(rule);
    ImageChecks.check(rule);
  }

  private static void celPreconditions(Field rule) {
    Field conditions = rule.get("celPreconditions");
    if (conditions.hasContent() && !rule.get("validate").get("cel").isPresent()) {
      // Kyverno accepts them in an image rule, and ignores them.
      Severity severity = rule.get("verifyImages").hasContent() ? Field::warning : Field::error;
      severity.report(
          conditions,
          Code.CONFLICTING_FIELDS,
          "`celPreconditions` is only for `validate.cel`",
          "use `preconditions`");
    }
  }

  private static void name(Field name) {
    if (name.text().length() > LONGEST_NAME) {
      name.error(
          Code.INVALID_VALUE,
          "the name is longer than " + LONGEST_NAME + " characters",
          "shorten it: it becomes the value of a label");
    }
  }

  private static void webhook(Field spec) {
    Field webhook = spec.get("webhookConfiguration");
    superseded(spec.get("failurePolicy"), webhook.get("failurePolicy"));
    superseded(spec.get("webhookTimeoutSeconds"), webhook.get("timeoutSeconds"));
    for (Field timeout :
        List.of(spec.get("webhookTimeoutSeconds"), webhook.get("timeoutSeconds"))) {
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

  private static void withoutAdmission(Field admission, List<Field> rules, boolean background) {
    if (!background) {
      admission.error(
          Code.CONFLICTING_FIELDS,
          "with `admission` and `background` both off, the policy never runs",
          "switch one of them on");
    } else if (rules.stream().anyMatch(rule -> !rule.get("validate").isPresent())) {
      admission.error(
          Code.NEEDS_ADMISSION,
          "only a policy of `validate` rules can have `admission` off",
          "switch it on, or move the other rules");
    }
  }

  private static void actions(Field action, Field overrides, Reach reach) {
    spelling(action);
    List<String> enforced = new ArrayList<>();
    List<String> audited = new ArrayList<>();
    for (Field override : overrides.elements()) {
      spelling(override.get("action"));
      if (!override.get("action").isPresent()
          || !(override.get("namespaces").hasContent()
              || override.get("namespaceSelector").isPresent())) {
        override.warning(
            Code.SUSPICIOUS,
            "the override has no effect",
            "give it `action`, and `namespaces` or `namespaceSelector`");
      }
      boolean enforces = override.get("action").text().equalsIgnoreCase("Enforce");
      for (Field namespace : override.get("namespaces").elements()) {
        if (!reach.isNamespaced()) {
          overlap(namespace, enforces ? audited : enforced);
        }
        (enforces ? enforced : audited).add(namespace.text());
      }
    }
  }

  private static void overlap(Field namespace, List<String> withOtherAction) {
    String own = namespace.text();
    withOtherAction.stream()
        .filter(other -> Wildcard.matches(own, other) || Wildcard.matches(other, own))
        .findFirst()
        .ifPresent(
            other ->
                namespace.error(
                    Code.CONFLICTING_FIELDS,
                    "`" + own + "` overlaps `" + other + "`, which has the other action",
                    "give each namespace one action"));
  }

  private static void spelling(Field action) {
    String text = action.text();
    if (text.equals("audit") || text.equals("enforce")) {
      action.warning(
          Code.DEPRECATED,
          "`" + text + "` is deprecated",
          "write `" + text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1) + "`");
    }
  }
}
