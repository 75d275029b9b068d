package dev.pratique.internal.classic.validate;

import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.condition.Message;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import java.util.ArrayList;
import java.util.List;

/** Compiles a rule with {@code pattern}, {@code anyPattern}, {@code deny} or {@code foreach}. */
public final class ValidateRule {
  private final Toolchain toolchain;
  private final Wording wording;

  private ValidateRule(Field rule, Toolchain toolchain) {
    this.toolchain = toolchain;
    this.wording =
        new Wording(
            rule.get("name").text(),
            Message.compile(rule.get("validate").get("message"), toolchain.templates()));
  }

  public static RuleBody compile(Field rule, Toolchain toolchain) {
    Check check = new ValidateRule(rule, toolchain).check(rule.get("validate"), 0);
    return context -> check.run(context, context.scope(), null);
  }

  private Check check(Field owner, int depth) {
    TemplateCompiler templates = toolchain.templates();
    if (owner.get("deny").isPresent()) {
      Field conditions = owner.get("deny").get("conditions");
      return new DenyCheck(Conditions.compile(conditions, templates), wording);
    }
    if (owner.get("pattern").isPresent()) {
      return new PatternCheck(owner.get("pattern"), templates, wording);
    }
    if (owner.get("anyPattern").isPresent()) {
      return new PatternCheck(owner.get("anyPattern"), templates, wording);
    }
    if (!owner.get("foreach").isPresent()) {
      owner.error(
          Code.MISSING_FIELD,
          depth == 0 ? "`validate` checks nothing" : "the `foreach` entry checks nothing",
          "add one of `pattern`, `anyPattern`, `deny` and `foreach`");
    }
    List<ForEachCheck.Entry> entries = new ArrayList<>();
    for (Field entry : owner.get("foreach").elements()) {
      entries.add(
          new ForEachCheck.Entry(Loop.compile(entry, depth, toolchain), check(entry, depth + 1)));
    }
    return new ForEachCheck(entries);
  }
}
