package dev.pratique.internal.classic.validate;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;

/** Compiles a rule with {@code pattern}, {@code anyPattern}, {@code deny} or {@code foreach}. */
public final class ValidateRule {
  private final Toolchain toolchain;
  private final Wording wording;

  private ValidateRule(String ruleName, Field message, Toolchain toolchain) {
    this.toolchain = toolchain;
    this.wording = new Wording(ruleName, Message.compile(message, toolchain.templates()));
  }

  public static RuleBody compile(String ruleName, ValidationSpec validation, Toolchain toolchain) {
    Check check =
        new ValidateRule(ruleName, validation.message(), toolchain).check(validation.check());
    return context -> check.run(context, context.scope(), null);
  }

  private Check check(CheckSpec check) {
    if (check instanceof CheckSpec.Deny deny) {
      return new DenyCheck(Conditions.compile(deny.conditions(), toolchain.templates()), wording);
    }
    if (check instanceof CheckSpec.ForEach loops) {
      return new ForEachCheck(
          loops.entries().stream()
              .map(
                  entry ->
                      new ForEachCheck.Entry(
                          Loop.compile(entry.loop(), toolchain), check(entry.body())))
              .toList());
    }
    return new PatternCheck(check, toolchain.templates(), wording);
  }
}
