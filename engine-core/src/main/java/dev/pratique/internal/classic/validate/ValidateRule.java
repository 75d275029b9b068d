package dev.pratique.internal.classic.validate;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ExcusableBody;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.Shortcut;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule with {@code pattern}, {@code anyPattern}, {@code deny} or {@code foreach}. Immutable. */
public final class ValidateRule implements ExcusableBody {
  private final Check check;

  public ValidateRule(RuleSpec rule, ValidationSpec validation, ClassicToolchain toolchain) {
    RuleMessages wording =
        new RuleMessages(
            rule.name().text(), Message.compile(validation.message(), toolchain.templates()));
    this.check = compile(validation.check(), rule.preconditions(), wording, toolchain);
  }

  private static Check compile(
      CheckSpec check,
      ConditionBlock preconditions,
      RuleMessages wording,
      ClassicToolchain toolchain) {
    if (check instanceof CheckSpec.Deny deny) {
      return new DenyCheck(
          Conditions.compile(deny.conditions(), toolchain.templates()),
          Conditions.compile(preconditions, toolchain.templates()),
          wording);
    }
    if (check instanceof CheckSpec.ForEach loops) {
      List<ForEachCheck.Entry> entries = new ArrayList<>();
      for (CheckSpec.ForEach.Entry entry : loops.entries()) {
        entries.add(
            new ForEachCheck.Entry(
                Loop.compile(entry.loop(), toolchain),
                compile(entry.body(), entry.loop().preconditions(), wording, toolchain)));
      }
      return new ForEachCheck(entries, toolchain.templates());
    }
    return new PatternCheck(check, toolchain.templates(), wording);
  }

  @Override
  public Outcome evaluate(ClassicContext context) {
    return check.run(context, context.scope(), null);
  }

  @Override
  public @Nullable Shortcut shortcut() {
    return check instanceof PatternCheck pattern ? pattern.shortcut() : null;
  }

  @Override
  public void findOffences(ClassicContext context, Offences offences) {
    check.findOffences(context, context.scope(), null, offences);
  }
}
