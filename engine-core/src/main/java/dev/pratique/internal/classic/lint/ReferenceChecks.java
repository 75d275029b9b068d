package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.EvaluationException;

/** Refuses a {@code $(...)} that leads nowhere in its rule. */
final class ReferenceChecks {
  private ReferenceChecks() {}

  static void check(Field rule, TemplateCompiler templates) {
    Field validate = rule.get("validate");
    if (!validate.get("cel").isPresent() && !validate.get("assert").isPresent()) {
      check(validate, rule, templates);
    }
    if (!rule.get("mutate").get("targets").hasContent()) {
      check(rule.get("mutate"), rule, templates);
    }
    check(rule.get("generate").get("data"), rule, templates);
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
