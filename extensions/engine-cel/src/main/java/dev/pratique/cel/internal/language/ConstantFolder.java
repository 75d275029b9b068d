package dev.pratique.cel.internal.language;

import dev.pratique.Limits;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;

/**
 * Computes the constant parts of one expression, within a small budget. Whatever fails, asks for
 * the host or costs too much is left for evaluation, which may never reach it.
 */
final class ConstantFolder {
  private static final Limits LIMITS = Limits.defaults().withSteps(200_000).withOutputSize(1 << 20);

  private final Activation activation = new Activation(Budget.of(LIMITS));

  static boolean areConstant(PlanNode[] nodes) {
    for (PlanNode node : nodes) {
      if (!(node instanceof ConstantNode)) {
        return false;
      }
    }
    return true;
  }

  PlanNode fold(PlanNode node, PlanNode... operands) {
    try {
      return areConstant(operands) ? new ConstantNode(node.evaluate(activation)) : node;
    } catch (CelException | AbortException e) {
      return node;
    }
  }
}
