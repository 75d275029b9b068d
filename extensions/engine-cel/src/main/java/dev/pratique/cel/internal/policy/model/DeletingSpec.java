package dev.pratique.cel.internal.policy.model;

import dev.pratique.EvaluationMode;
import dev.pratique.internal.document.Field;
import java.util.List;

/** A DeletingPolicy. */
public record DeletingSpec(
    CommonSpec common, Field schedule, List<NamedExpression> conditions, String propagation) {
  public static DeletingSpec read(Field document) {
    Field spec = document.get("spec");
    MatchResources match = MatchResources.readForStored(spec.get("matchConstraints"));
    // With no resources named, it must not come to stand for all of them.
    EvaluationMode mode = match.rules().isEmpty() ? EvaluationMode.JSON : EvaluationMode.KUBERNETES;
    return new DeletingSpec(
        CommonSpec.read(document, mode, match),
        spec.get("schedule"),
        NamedExpression.readConditions(spec.get("conditions")),
        spec.get("deletionPropagationPolicy").text());
  }

  public List<CelText> expressions() {
    return common.expressionsWith(NamedExpression.expressionsOf(conditions));
  }
}
