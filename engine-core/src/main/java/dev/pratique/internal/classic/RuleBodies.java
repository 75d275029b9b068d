package dev.pratique.internal.classic;

import dev.pratique.Rule;
import dev.pratique.internal.classic.generate.GenerateRule;
import dev.pratique.internal.classic.mutate.MutateExistingRule;
import dev.pratique.internal.classic.mutate.MutateRule;
import dev.pratique.internal.classic.validate.ValidateRule;
import dev.pratique.internal.classic.validate.assertion.AssertRule;
import dev.pratique.internal.classic.validate.podsecurity.PodSecurityRule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import java.util.Optional;

/** Picks the compiler for what a rule does. A new type of rule is added here. */
final class RuleBodies {
  /** A compiled body, and whether {@code allowExistingViolations} covers it. */
  record Body(Rule.Type type, RuleBody body, boolean excusesExistingViolations) {}

  private RuleBodies() {}

  /** Returns nothing only after reporting an error. */
  static Optional<Body> compile(Field rule, Toolchain toolchain) {

    if (rule.get("validate").hasContent()) {
      return validation(rule, toolchain);
    }
    if (rule.get("mutate").hasContent()) {
      return Optional.of(
          rule.get("mutate").get("targets").hasContent()
              ? new Body(
                  Rule.Type.MUTATE_EXISTING, MutateExistingRule.compile(rule, toolchain), false)
              : new Body(Rule.Type.MUTATE, MutateRule.compile(rule, toolchain), false));
    }
    if (rule.get("generate").hasContent()) {
      return Optional.of(
          new Body(Rule.Type.GENERATE, GenerateRule.compile(rule, toolchain), false));
    }
    if (rule.get("verifyImages").hasContent()) {
      return toolchain
          .images(rule.get("verifyImages"))
          .map(
              images -> new Body(Rule.Type.VERIFY_IMAGES, images.compileVerifyImages(rule), false));
    }
    rule.error(
        Code.MISSING_FIELD,
        "the rule does nothing",
        "add one of `validate`, `mutate`, `generate` and `verifyImages`");
    return Optional.empty();
  }

  private static Optional<Body> validation(Field rule, Toolchain toolchain) {
    Field validate = rule.get("validate");
    if (validate.get("cel").isPresent()) {
      return toolchain
          .cel(validate.get("cel"))
          .map(cel -> new Body(Rule.Type.VALIDATE, cel.compileValidation(rule), false));
    }
    if (validate.get("manifests").isPresent()) {
      return toolchain
          .images(validate.get("manifests"))
          .map(images -> new Body(Rule.Type.VALIDATE, images.compileManifests(rule), false));
    }
    if (validate.get("podSecurity").isPresent()) {
      return Optional.of(
          new Body(Rule.Type.VALIDATE, PodSecurityRule.compile(rule, toolchain), true));
    }
    if (validate.get("assert").hasContent()) {
      return Optional.of(new Body(Rule.Type.VALIDATE, AssertRule.compile(rule, toolchain), true));
    }
    return Optional.of(new Body(Rule.Type.VALIDATE, ValidateRule.compile(rule, toolchain), true));
  }
}
