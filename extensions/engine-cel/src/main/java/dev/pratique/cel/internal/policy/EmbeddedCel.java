package dev.pratique.cel.internal.policy;

import dev.pratique.Diagnostic;
import dev.pratique.cel.internal.policy.lint.PolicyLint;
import dev.pratique.cel.internal.policy.model.CelRuleSpec;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.translation.CelRuleTranslator;
import dev.pratique.cel.internal.policy.validate.CelRule;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.translation.NativeDraft;
import java.util.function.Consumer;

/** Compiles the CEL inside a ClusterPolicy. */
final class EmbeddedCel implements CelSupport {
  private final ExpressionCompiler compiler;

  EmbeddedCel(Toolchain toolchain) {
    this.compiler = new ExpressionCompiler(new Environments(toolchain).kubernetes());
  }

  @Override
  public RuleBody compileValidation(Field rule) {
    return new CelRule(CelRuleSpec.read(rule), compiler);
  }

  @Override
  public MatchConditions compileMatchConditions(Field conditions) {
    return CelRule.matchConditions(CelRuleSpec.readMatchConditions(conditions), compiler);
  }

  @Override
  public void translate(Field rule, Field matchConditions, NativeDraft draft) {
    Consumer<Diagnostic> reportedAlready = problem -> {};
    CelRuleTranslator.translate(
        CelRuleSpec.read(rule.reportingTo(reportedAlready)),
        CelRuleSpec.readMatchConditions(matchConditions.reportingTo(reportedAlready)),
        draft);
  }

  @Override
  public void lintValidation(Field rule, FieldType object) {
    PolicyLint.check(CelRuleSpec.read(rule), rule.get("match").json(), object);
  }
}
