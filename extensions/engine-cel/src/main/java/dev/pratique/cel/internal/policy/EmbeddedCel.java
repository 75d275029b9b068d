package dev.pratique.cel.internal.policy;

import dev.pratique.cel.internal.policy.validate.CelRule;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.RuleBody;

/** Compiles the CEL inside a ClusterPolicy. */
final class EmbeddedCel implements CelSupport {
  @Override
  public RuleBody compileValidation(Field rule) {
    return new CelRule(rule);
  }

  @Override
  public MatchConditions compileMatchConditions(Field conditions) {
    return CelRule.matchConditions(conditions);
  }
}
