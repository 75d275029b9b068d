package dev.pratique.cel.internal.policy;

import dev.pratique.cel.internal.policy.model.CelRuleSpec;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.validate.CelRule;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.Toolchain;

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
}
