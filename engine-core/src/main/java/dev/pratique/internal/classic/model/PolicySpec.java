package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * A ClusterPolicy or a Policy.
 *
 * @param source the whole document
 * @param rules as written, without those that autogen adds
 * @param appliesOneRule whether {@code applyRules} is {@code One}
 * @param failureAction what a rule that states none inherits
 * @param generateExistingOnPolicyUpdate a field that Kyverno no longer accepts
 * @param autogenControllers the annotation that names the Pod controllers to cover
 */
public record PolicySpec(
    Field source,
    Field spec,
    Metadata metadata,
    boolean isNamespaced,
    List<RuleSpec> rules,
    Flag admission,
    Flag background,
    boolean appliesOneRule,
    boolean emitsWarnings,
    FailureActionSpec failureAction,
    WebhookSpec webhook,
    Flag mutateExistingOnPolicyUpdate,
    Flag generateExisting,
    Field generateExistingOnPolicyUpdate,
    boolean usesServerSideApply,
    Field autogenControllers) {

  public static PolicySpec read(Field document) {
    Field spec = document.get("spec");
    Metadata metadata = Metadata.read(document);
    return new PolicySpec(
        document,
        spec,
        metadata,
        document.get("kind").text().equals("Policy"),
        Fields.each(spec.get("rules"), RuleSpec::read),
        Flag.read(spec.get("admission"), true),
        Flag.read(spec.get("background"), true),
        spec.get("applyRules").text().equals("One"),
        spec.get("emitWarning").booleanOr(false),
        FailureActionSpec.read(
            spec.get("validationFailureAction"), spec.get("validationFailureActionOverrides")),
        WebhookSpec.read(spec),
        Flag.read(spec.get("mutateExistingOnPolicyUpdate"), false),
        Flag.read(spec.get("generateExisting"), false),
        spec.get("generateExistingOnPolicyUpdate"),
        spec.get("useServerSideApply").booleanOr(false),
        metadata.annotations().get("pod-policies.kyverno.io/autogen-controllers"));
  }

  /** Returns the only namespace that a Policy acts in; nothing for a ClusterPolicy. */
  public Optional<String> namespace() {
    return isNamespaced ? Optional.of(metadata.namespaceOrDefault()) : Optional.empty();
  }

  /**
   * Returns a rule's action and overrides. Each of the two is the policy's if the rule has none.
   */
  public FailureActionSpec failureActionOf(RuleSpec rule) {
    FailureActionSpec own =
        rule.validation().map(ValidationSpec::failureAction).orElse(failureAction);
    Field action =
        rule.imageChecks().stream()
            .map(ImageCheckSpec::failureAction)
            .filter(Field::hasContent)
            .findFirst()
            .orElse(own.action().hasContent() ? own.action() : failureAction.action());
    FailureActionSpec overriding = own.overrides().isEmpty() ? failureAction : own;
    return new FailureActionSpec(action, overriding.overrideList(), overriding.overrides());
  }

  /** Returns whether a mutation's targets are also patched whenever the policy changes. */
  public Flag runsOnPolicyUpdate(MutationSpec mutation) {
    return mutation.onPolicyUpdate().or(mutateExistingOnPolicyUpdate);
  }

  /** Returns whether resources that are already stored count as triggers of a generation. */
  public Flag generatesExisting(GenerationSpec generation) {
    return generation.generateExisting().or(generateExisting);
  }
}
