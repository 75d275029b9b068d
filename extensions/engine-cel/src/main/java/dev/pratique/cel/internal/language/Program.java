package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypes;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression. Immutable. Evaluation throws {@link CelException} for an error in the
 * expression, and the budget's own exception when a limit is reached.
 */
public final class Program {
  private final String source;
  final PlanNode root;
  final CelType type;
  final int localCount;
  private final int variableCount;

  Program(String source, PlanNode root, CelType type, int localCount, int variableCount) {
    this.source = source;
    this.root = root;
    this.type = type;
    this.localCount = localCount;
    this.variableCount = variableCount;
  }

  public String source() {
    return source;
  }

  /**
   * Returns the checked type as CEL writes it: {@code bool}, {@code dyn}, {@code list(JSONPatch)}.
   */
  public String resultType() {
    return CelTypes.format(type);
  }

  /** Returns a CEL value, as {@link Values} lists them. */
  public Object evaluate(Activation activation) {
    activation.reserve(localCount, variableCount);
    return root.evaluate(activation);
  }

  /**
   * Returns the fields of a resource that make this condition false; none if it is not false, or if
   * no field can be told. It calls no function of the host's, and has a budget of its own.
   *
   * @param findsAll whether to go on after the first field
   */
  public List<Culprit> culprits(Activation activation, JsonNode resource, boolean findsAll) {
    activation.reserve(localCount, variableCount);
    return new Blame(activation, resource, findsAll).ofFalse(root);
  }

  /**
   * Returns a demand on a resource that is enough to make this condition true; null if none is
   * known.
   *
   * @param inputs for each name that stands for a part of the resource, the fields that lead there
   */
  public @Nullable Demand demand(Map<String, List<String>> inputs, Limits limits) {
    try {
      return new Demands(inputs, Budget.of(limits)).toHold(root);
    } catch (AbortException e) {
      return null;
    }
  }

  public JsonNode evaluateToJson(Activation activation) {
    return Values.toJson(evaluate(activation), activation.budget);
  }

  @Override
  public String toString() {
    return source;
  }
}
