package dev.pratique.internal.classic;

import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.internal.classic.generate.GenerateRule;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.ManifestsSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.classic.mutate.MutateExistingRule;
import dev.pratique.internal.classic.mutate.MutateRule;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ExcusableBody;
import dev.pratique.internal.classic.validate.ValidateRule;
import dev.pratique.internal.classic.validate.assertion.AssertRule;
import dev.pratique.internal.classic.validate.podsecurity.PodSecurityRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;

/** Picks the compiler for what a rule does. A new type of rule is added here. */
final class RuleBodies {
  /** A compiled body in its frame. */
  record Body(Rule.Type type, RuleBody body) {}

  // Stands in for a body that did not compile. The engine replaces it with the reported error.
  private static final RuleBody REPORTED = context -> Outcome.error("the rule has an error");

  private RuleBodies() {}

  static Body compile(RuleSpec rule, RuleFrame frame, ClassicToolchain toolchain) {
    if (rule.body() instanceof ValidationSpec validation) {
      return new Body(Rule.Type.VALIDATE, validation(rule, validation, frame, toolchain));
    } else if (rule.body() instanceof MutationSpec mutation) {
      return rule.hasTargets()
          ? new Body(
              Rule.Type.MUTATE_EXISTING,
              background(frame, MutateExistingRule.compile(rule, mutation, toolchain)))
          : new Body(
              Rule.Type.MUTATE,
              new FramedRule(frame, MutateRule.compile(rule, mutation.patch(), toolchain)));
    } else if (rule.body() instanceof GenerationSpec generation) {
      return new Body(
          Rule.Type.GENERATE, background(frame, GenerateRule.compile(generation, toolchain)));
    } else if (rule.body() instanceof RuleSpec.ImageVerification verification) {
      return new Body(
          Rule.Type.VERIFY_IMAGES,
          toolchain
              .images(verification.source())
              .map(images -> images.compileVerifyImages(rule, toolchain.templates()))
              .<RuleBody>map(images -> new FramedImageRule(frame, images))
              .orElse(REPORTED));
    }
    return new Body(Rule.Type.VALIDATE, REPORTED);
  }

  /** A DELETE sets off a rule that changes other resources only if the rule lists it. */
  private static RuleBody background(RuleFrame frame, ClassicBody body) {
    RuleBody framed = new FramedRule(frame, body);
    return context ->
        isDeletion(context) && !context.rule().listsDeletion()
            ? Outcome.none()
            : framed.evaluate(context);
  }

  private static boolean isDeletion(RuleContext context) {
    return context.subject().operation() == Operation.DELETE;
  }

  private static RuleBody validation(
      RuleSpec rule, ValidationSpec validation, RuleFrame frame, ClassicToolchain toolchain) {
    CheckSpec check = validation.check();
    if (check instanceof CelSpec) {
      return toolchain
          .cel(check.source())
          .map(cel -> cel.compileValidation(rule.source()))
          .<RuleBody>map(cel -> new FramedRule(frame, cel::evaluate))
          .orElse(REPORTED);
    }
    if (check instanceof ManifestsSpec) {
      return toolchain
          .images(check.source())
          .map(images -> images.compileManifests(rule, toolchain.templates()))
          .map(signed -> new FramedRule(frame, run -> signed.apply(run.scope(), run)))
          .<RuleBody>map(framed -> run -> isDeletion(run) ? Outcome.none() : framed.evaluate(run))
          .orElse(REPORTED);
    }
    ExcusableBody body;
    if (check instanceof PodSecuritySpec standard) {
      body = PodSecurityRule.compile(rule.name().text(), standard);
    } else if (check instanceof CheckSpec.Assert assertion) {
      body = AssertRule.compile(rule, assertion, toolchain);
    } else {
      body = new ValidateRule(rule, validation, toolchain);
    }
    return validation.allowsExistingViolations()
        ? new ExistingViolations(frame, body)
        : new FramedRule(frame, body);
  }
}
