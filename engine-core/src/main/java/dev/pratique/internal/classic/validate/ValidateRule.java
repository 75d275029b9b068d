package dev.pratique.internal.classic.validate;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.document.Field;

/** Compiles a rule with {@code pattern}, {@code anyPattern}, {@code deny} or {@code foreach}. */
public final class ValidateRule {
  private final ClassicToolchain toolchain;
  private final Wording wording;

  private ValidateRule(String ruleName, Field message, ClassicToolchain toolchain) {
    this.toolchain = toolchain;
    this.wording = new Wording(ruleName, Message.compile(message, toolchain.templates()));
  }

  public static ClassicBody compile(
      String ruleName, ValidationSpec validation, ClassicToolchain toolchain) {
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
