package dev.pratique.cel.internal.policy.model;

import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A GeneratingPolicy.
 *
 * @param orphans whether what it generated stays when the policy goes
 */
public record GeneratingSpec(
    CommonSpec common,
    List<Generation> generations,
    boolean synchronize,
    boolean orphans,
    boolean generatesExisting,
    boolean serverSideApply) {

  public static GeneratingSpec read(Field document) {
    CommonSpec common = CommonSpec.read(document);
    Field spec = common.spec();
    Field evaluation = spec.get("evaluation");
    return new GeneratingSpec(
        common,
        spec.get("generate").elements().stream().map(Generation::read).toList(),
        evaluation.get("synchronize").get("enabled").booleanOr(false),
        evaluation.get("orphanDownstreamOnPolicyDelete").get("enabled").booleanOr(false),
        evaluation.get("generateExisting").get("enabled").booleanOr(false),
        spec.get("useServerSideApply").booleanOr(false));
  }

  public List<CelText> expressions() {
    return common.expressionsWith(generations.stream().flatMap(Generation::expressions));
  }
}
