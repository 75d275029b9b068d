package dev.pratique.cel.internal.policy;

import dev.pratique.EvaluationMode;
import dev.pratique.FailurePolicy;
import dev.pratique.Rule;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.policy.delete.DeletingPolicy;
import dev.pratique.cel.internal.policy.exception.PolicyException;
import dev.pratique.cel.internal.policy.generate.GeneratingPolicy;
import dev.pratique.cel.internal.policy.image.DigestPinning;
import dev.pratique.cel.internal.policy.image.ImageValidatingPolicy;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.ResourceMatcher;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.DeletingSpec;
import dev.pratique.cel.internal.policy.model.ExceptionSpec;
import dev.pratique.cel.internal.policy.model.GeneratingSpec;
import dev.pratique.cel.internal.policy.model.ImageValidatingSpec;
import dev.pratique.cel.internal.policy.model.MutatingAdmissionSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.ValidatingAdmissionSpec;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.cel.internal.policy.model.Validation;
import dev.pratique.cel.internal.policy.mutate.MutatingAdmissionPolicy;
import dev.pratique.cel.internal.policy.mutate.MutatingPolicy;
import dev.pratique.cel.internal.policy.publish.AutogenStatus;
import dev.pratique.cel.internal.policy.publish.BackgroundWork;
import dev.pratique.cel.internal.policy.publish.WebhookRequest;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.translation.KyvernoTranslator;
import dev.pratique.cel.internal.policy.validate.AuthorizationPolicy;
import dev.pratique.cel.internal.policy.validate.ValidatingAdmissionPolicy;
import dev.pratique.cel.internal.policy.validate.ValidatingPolicy;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.ActionSelector;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.match.Matcher;
import java.util.List;

/**
 * Turns the model of each kind into its rules, and into what hosts are told about them.
 * Thread-safe.
 */
final class PolicyCompiler {
  private final Toolchain toolchain;
  private final Environments names;

  PolicyCompiler(Toolchain toolchain) {
    this.toolchain = toolchain;
    this.names = new Environments(toolchain);
  }

  CompiledPolicy.Builder validating(ValidatingSpec spec) {
    CommonSpec common = spec.common();
    Autogen autogen = Autogen.of(spec);
    RuleBody body =
        common.mode() == EvaluationMode.ENVOY || common.mode() == EvaluationMode.HTTP
            ? new AuthorizationPolicy(spec, confined(names.sources(), common))
            : new ValidatingPolicy(spec, autogen, kyverno(common));
    return policy(common, spec.expressions())
        .webhook(WebhookRequest.validating(spec, autogen))
        .translator(KyvernoTranslator.of(spec, autogen))
        .autogenStatus(() -> AutogenStatus.of(spec, spec.expressions(), autogen))
        .rule(
            checking(spec, Rule.Type.VALIDATE, autogen, PolicyException.guarding(body))
                .checks(fieldsOf(spec.validations()))
                .background(BackgroundWork.of(common, spec.expressions())));
  }

  CompiledPolicy.Builder imageValidating(ImageValidatingSpec spec) {
    ValidatingSpec validating = spec.validating();
    CommonSpec common = validating.common();
    Autogen autogen = Autogen.of(validating);
    ImageValidatingPolicy bodies =
        new ImageValidatingPolicy(
            spec, autogen, kyverno(common), toolchain.images(common.document().get("kind")));
    CompiledPolicy.Builder policy =
        policy(common, spec.expressions())
            .webhook(WebhookRequest.imageValidating(validating, autogen))
            .autogenStatus(() -> AutogenStatus.of(validating, spec.expressions(), autogen))
            .rule(
                checking(
                        validating,
                        Rule.Type.VALIDATE,
                        autogen,
                        PolicyException.guarding(bodies::validate))
                    .checks(fieldsOf(validating.validations())));
    if (spec.mutateDigest() && common.mode() == EvaluationMode.KUBERNETES) {
      policy.rule(
          checking(validating, Rule.Type.VERIFY_IMAGES, autogen, new DigestPinning(bodies))
              .scanned(false));
    }
    return policy;
  }

  private static CompiledRule.Builder checking(
      ValidatingSpec spec, Rule.Type type, Autogen autogen, RuleBody body) {
    return CompiledRule.builder(spec.common().spec(), type, autogen.matcher(), body)
        .action(ActionSelector.always(spec.actions().strictest()));
  }

  CompiledPolicy.Builder mutating(MutatingSpec spec) {
    CommonSpec common = spec.common();
    Autogen autogen = Autogen.of(spec);
    MutatingPolicy bodies = new MutatingPolicy(spec, autogen, kyverno(common));
    CompiledPolicy.Builder policy =
        policy(common, spec.expressions())
            .reinvoke(spec.reinvoked())
            .webhook(WebhookRequest.mutating(spec, autogen))
            .translator(KyvernoTranslator.of(spec, autogen))
            .autogenStatus(() -> AutogenStatus.of(spec, autogen));
    if (spec.targets() == null) {
      policy.rule(
          excusable(common, Rule.Type.MUTATE, autogen.matcher(), bodies::mutateRequested)
              .scanned(true));
    }
    if (spec.targets() != null || spec.mutatesExisting()) {
      policy.rule(
          excusable(common, Rule.Type.MUTATE_EXISTING, autogen.matcher(), bodies::mutateStored)
              .background(BackgroundWork.of(spec)));
    }
    return policy;
  }

  CompiledPolicy.Builder generating(GeneratingSpec spec) {
    CommonSpec common = spec.common();
    return policy(common, spec.expressions())
        .webhook(WebhookRequest.generating(spec))
        .rule(
            excusable(
                    common,
                    Rule.Type.GENERATE,
                    new ResourceMatcher(common.match()),
                    new GeneratingPolicy(spec, kyverno(common)))
                .background(BackgroundWork.of(spec)));
  }

  CompiledPolicy.Builder deleting(DeletingSpec spec) {
    CommonSpec common = spec.common();
    return policy(common, List.of())
        .admission(false)
        .background(false)
        .schedule(spec.schedule())
        .rule(
            excusable(
                    common,
                    Rule.Type.CLEANUP,
                    new ResourceMatcher(common.match()),
                    new DeletingPolicy(spec, kyverno(common)))
                .background(BackgroundWork.of(spec)));
  }

  PolicyException exception(ExceptionSpec spec) {
    return new PolicyException(spec, new ExpressionCompiler(names.kyverno()));
  }

  CompiledPolicy.Builder validatingAdmission(ValidatingAdmissionSpec spec) {
    CommonSpec common = spec.common();
    RuleBody body = new ValidatingAdmissionPolicy(spec, new ExpressionCompiler(names.kubernetes()));
    return policy(common, spec.expressions())
        .rule(
            CompiledRule.builder(
                    common.spec(), Rule.Type.VALIDATE, new ResourceMatcher(common.match()), body)
                .checks(fieldsOf(spec.validations())));
  }

  CompiledPolicy.Builder mutatingAdmission(MutatingAdmissionSpec spec) {
    CommonSpec common = spec.common();
    RuleBody body = new MutatingAdmissionPolicy(spec, new ExpressionCompiler(names.kubernetes()));
    return policy(common, spec.expressions())
        .reinvoke(spec.reinvoked())
        .rule(
            CompiledRule.builder(
                    common.spec(), Rule.Type.MUTATE, new ResourceMatcher(common.match()), body)
                .scanned(true));
  }

  private static List<Field> fieldsOf(List<Validation> validations) {
    return validations.stream().map(each -> each.expression().field()).toList();
  }

  private static CompiledRule.Builder excusable(
      CommonSpec common, Rule.Type type, Matcher matcher, RuleBody body) {
    return CompiledRule.builder(common.spec(), type, matcher, PolicyException.guarding(body));
  }

  private static CompiledPolicy.Builder policy(CommonSpec common, List<CelText> expressions) {
    return CompiledPolicy.builder(common.document())
        .namespaced(common.namespace().isPresent())
        .failurePolicy(common.failurePolicy() == FailurePolicy.IGNORE ? "Ignore" : "Fail")
        .admission(common.admission())
        .background(common.background())
        .mode(common.mode())
        .dependsOnUser(
            expressions.stream()
                .anyMatch(each -> each.mayRead("userInfo") || each.text().contains("authorizer")));
  }

  private ExpressionCompiler kyverno(CommonSpec common) {
    return confined(names.kyverno(), common);
  }

  private ExpressionCompiler confined(CelEnvironment environment, CommonSpec common) {
    ExpressionCompiler compiler = new ExpressionCompiler(environment);
    return common.namespace().isPresent()
            && !toolchain.settings().allowsServiceCallsFromNamespaces()
        ? compiler.refusingHttp()
        : compiler;
  }
}
