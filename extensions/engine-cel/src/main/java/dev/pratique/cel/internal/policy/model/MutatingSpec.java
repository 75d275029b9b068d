package dev.pratique.cel.internal.policy.model;

import dev.pratique.EvaluationMode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A MutatingPolicy.
 *
 * @param targets the stored resources that it changes in place of the requested one
 * @param replacesAtomicFields {@code evaluation.useServerSideApply}
 */
public record MutatingSpec(
    CommonSpec common,
    AutogenSpec autogen,
    List<Mutation> mutations,
    boolean reinvoked,
    @Nullable TargetSpec targets,
    List<NamedExpression> targetConditions,
    boolean mutatesExisting,
    boolean replacesAtomicFields) {

  public static MutatingSpec read(Field document) {
    CommonSpec common = CommonSpec.read(document);
    Field spec = common.spec();
    Field evaluation = spec.get("evaluation");
    Field targets = spec.get("targetMatchConstraints");
    boolean mutatesExisting = evaluation.get("mutateExisting").get("enabled").booleanOr(false);
    if (!common.admission() && !mutatesExisting && common.mode() == EvaluationMode.KUBERNETES) {
      evaluation.error(
          Code.CONFLICTING_FIELDS,
          "disabling both admission and mutateExisting evaluation modes is not allowed",
          "enable `admission` or `mutateExisting`");
    }
    return new MutatingSpec(
        common,
        AutogenSpec.read(spec.get("autogen")),
        Mutation.readAll(spec.get("mutations")),
        Mutation.readReinvocation(spec.get("reinvocationPolicy")),
        targets.hasContent() ? TargetSpec.read(targets) : null,
        NamedExpression.readConditions(spec.get("targetMatchConditions")),
        mutatesExisting,
        evaluation.get("useServerSideApply").booleanOr(false));
  }

  public List<CelText> expressions() {
    List<CelText> own = new ArrayList<>(mutations.stream().map(Mutation::expression).toList());
    NamedExpression.expressionsOf(targetConditions).forEach(own::add);
    if (targets != null && targets.expression() != null) {
      own.add(targets.expression());
    }
    return common.expressionsWith(own.stream());
  }
}
