package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.EvaluationException;

/** Refuses a {@code $(...)} that leads nowhere in its rule. */
final class ReferenceChecks {
  private ReferenceChecks() {}

  static void check(RuleSpec rule, TemplateCompiler templates) {
    if (rule.body() instanceof ValidationSpec validation) {
      if (!(validation.check() instanceof CelSpec
          || validation.check() instanceof CheckSpec.Assert)) {
        check(validation.source(), rule.source(), templates);
      }
    } else if (rule.body() instanceof MutationSpec mutation && !rule.hasTargets()) {
      check(mutation.source(), rule.source(), templates);
    } else if (rule.body() instanceof GenerationSpec generation) {
      for (GenerationSpec.Entry entry : generation.entries()) {
        if (entry.loop().isEmpty() && entry.content() instanceof GenerationSpec.Data data) {
          check(data.tree(), rule.source(), templates);
        }
      }
    }
  }

  private static void check(Field field, Field rule, TemplateCompiler templates) {
    if (field.json().isContainerNode()) {
      for (Field child : field.json().isArray() ? field.elements() : field.entries()) {
        check(child, rule, templates);
      }
    } else if (field.json().isTextual()) {
      try {
        templates.checkReferences(field, rule);
      } catch (EvaluationException e) {
        field.error(
            Code.INVALID_EXPRESSION,
            "a reference leads nowhere in the rule: " + e.getMessage(),
            "write `\\$(` for a literal `$(`");
      }
    }
  }
}
