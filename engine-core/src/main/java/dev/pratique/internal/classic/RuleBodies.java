package dev.pratique.internal.classic;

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
import dev.pratique.internal.classic.validate.ValidateRule;
import dev.pratique.internal.classic.validate.assertion.AssertRule;
import dev.pratique.internal.classic.validate.podsecurity.PodSecurityRule;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import java.util.Optional;

/** Picks the compiler for what a rule does. A new type of rule is added here. */
final class RuleBodies {
  /** A compiled body, and whether it allows existing violations. */
  record Body(Rule.Type type, RuleBody body, boolean excusesExistingViolations) {}

  private RuleBodies() {}

  /** Returns nothing only after reporting an error. */
  static Optional<Body> compile(RuleSpec rule, Toolchain toolchain) {
    if (rule.body() instanceof ValidationSpec validation) {
      return validation(rule, validation, toolchain);
    } else if (rule.body() instanceof MutationSpec mutation) {
      return Optional.of(
          rule.hasTargets()
              ? new Body(
                  Rule.Type.MUTATE_EXISTING,
                  MutateExistingRule.compile(rule, mutation, toolchain),
                  false)
              : new Body(
                  Rule.Type.MUTATE, MutateRule.compile(rule, mutation.patch(), toolchain), false));
    } else if (rule.body() instanceof GenerationSpec generation) {
      return Optional.of(
          new Body(Rule.Type.GENERATE, GenerateRule.compile(generation, toolchain), false));
    } else if (rule.body() instanceof RuleSpec.ImageVerification verification) {
      return toolchain
          .images(verification.source())
          .map(
              images ->
                  new Body(
                      Rule.Type.VERIFY_IMAGES, images.compileVerifyImages(rule.source()), false));
    }
    return Optional.empty();
  }

  private static Optional<Body> validation(
      RuleSpec rule, ValidationSpec validation, Toolchain toolchain) {
    CheckSpec check = validation.check();
    if (check instanceof CelSpec) {
      return toolchain
          .cel(check.source())
          .map(cel -> new Body(Rule.Type.VALIDATE, cel.compileValidation(rule.source()), false));
    }
    if (check instanceof ManifestsSpec) {
      return toolchain
          .images(check.source())
          .map(
              images ->
                  new Body(Rule.Type.VALIDATE, images.compileManifests(rule.source()), false));
    }
    RuleBody body;
    if (check instanceof PodSecuritySpec standard) {
      body = PodSecurityRule.compile(rule.name().text(), standard);
    } else if (check instanceof CheckSpec.Assert assertion) {
      body = AssertRule.compile(rule, assertion, toolchain);
    } else {
      body = ValidateRule.compile(rule.name().text(), validation, toolchain);
    }
    return Optional.of(new Body(Rule.Type.VALIDATE, body, validation.allowsExistingViolations()));
  }
}
