package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Finds the variable {@code target} in the parts of a rule that run before there is a target. */
final class TargetChecks {
  private final TemplateCompiler templates;

  private TargetChecks(TemplateCompiler templates) {
    this.templates = templates;
  }

  static void check(RuleSpec rule, TemplateCompiler templates) {
    if (!rule.hasTargets()
        || rule.context().stream().anyMatch(entry -> entry.name().text().equals("target"))) {
      return;
    }
    TargetChecks checks = new TargetChecks(templates);
    rule.context().forEach(entry -> checks.visit(entry.source()));
    checks.visit(rule.preconditions().source());
    for (TargetSpec target : rule.mutation().orElseThrow().targets()) {
      List.of(target.apiVersion(), target.kind(), target.namespace(), target.name())
          .forEach(checks::visit);
    }
  }

  private void visit(Field field) {
    field.entries().forEach(this::visit);
    field.elements().forEach(this::visit);
    for (String expression : templates.variablesIn(field.text())) {
      if (expression.startsWith("target.")) {
        FindingReporter.IN_CLUSTER.report(
            field,
            Code.UNDEFINED_VARIABLE,
            "`" + expression + "` is read before the targets are found",
            "use it in a target's own `context` or `preconditions`, or in the patch");
      }
    }
  }
}
