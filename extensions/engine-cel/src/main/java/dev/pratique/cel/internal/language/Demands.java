package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a {@link Demand} on a resource that is enough to make a condition true. It knows fields
 * that are compared with constants, {@code has}, the logical operators, and {@code all} and {@code
 * exists} over fields. For anything else the answer is null, and the condition is simply evaluated.
 */
final class Demands {
  /** Variables can repeat one another, so a short policy can stand for a huge expression. */
  private static final int MOST_NODES = 500;

  /** Stands for the resource where the slot of a loop's variable is asked for. */
  private static final int RESOURCE = -1;

  /** Fields below the resource or an element. From {@code firstOptional} on they may be absent. */
  private record Place(List<String> fields, int firstOptional) {
    boolean isOptional() {
      return firstOptional < fields.size();
    }

    Demand demanding(Demand ofValue, boolean acceptsAbsence) {
      Demand demand = ofValue;
      for (int i = fields.size() - 1; i >= 0; i--) {
        demand = new Demand.Field(fields.get(i), acceptsAbsence && i >= firstOptional, demand);
      }
      return demand;
    }
  }

  /** A comparison with a constant or, without one, the value itself as a condition. */
  private record Gives(OperatorNodes.@Nullable WithConstant comparison, boolean wanted)
      implements Demand.Test {
    @Override
    public boolean accepts(JsonNode value, Budget budget) {
      return holdsFor(Values.of(value), budget);
    }

    boolean holdsFor(Object value, Budget budget) {
      try {
        return comparison == null
            ? value instanceof Boolean given && given == wanted
            : comparison.holdsFor(value, budget) == wanted;
      } catch (CelException e) {
        return false;
      }
    }
  }

  private final Map<String, List<String>> inputs;
  private final Budget budget;
  private int nodes;

  Demands(Map<String, List<String>> inputs, Budget budget) {
    this.inputs = inputs;
    this.budget = budget;
  }

  @Nullable Demand toHold(PlanNode condition) {
    return toGive(true, condition, RESOURCE);
  }

  private @Nullable Demand toGive(boolean wanted, PlanNode node, int root) {
    if (++nodes > MOST_NODES) {
      return null;
    } else if (node instanceof NameNodes.Lazy variable) {
      return toGive(wanted, variable.definition, root);
    } else if (node instanceof LogicNodes.Not not) {
      return toGive(!wanted, not.operand, root);
    } else if (node instanceof LogicNodes.Junction junction) {
      return ofJunction(wanted, junction, root);
    } else if (node instanceof Loop.Quantifier loop) {
      Demand each =
          loop.decisive == wanted || loop.header.second() >= 0
              ? null
              : toGive(wanted, loop.predicate, loop.header.first());
      return each == null ? null : ofLists(loop.header.range(), new Demand.Each(each), root);
    } else if (node instanceof Select.Has has) {
      Place place = placeOf(has.chain, root);
      return place == null
          ? null
          : place.demanding(wanted ? Demand.always() : Demand.never(), !wanted);
    } else if (node instanceof OperatorNodes.WithConstant comparison) {
      return ofValue(comparison.operand, new Gives(comparison, wanted), root);
    }
    return ofValue(node, new Gives(null, wanted), root);
  }

  /**
   * One operand that decides is enough, unless an unknown one stands before it: that might call a
   * source, or end the rule.
   */
  private @Nullable Demand ofJunction(boolean wanted, LogicNodes.Junction junction, int root) {
    List<Demand> known = new ArrayList<>();
    for (PlanNode operand : junction.operands) {
      Demand demand = toGive(wanted, operand, root);
      if (demand == null) {
        break;
      }
      known.add(demand);
    }
    if (junction.decisive == wanted) {
      return known.isEmpty() ? null : new Demand.Any(known);
    }
    return known.size() == junction.operands.length ? new Demand.All(known) : null;
  }

  private @Nullable Demand ofLists(PlanNode range, Demand ofList, int root) {
    PlanNode node = definitionOf(range);
    if (node instanceof Sum sum) {
      List<Demand> parts = new ArrayList<>();
      for (PlanNode term : sum.operands) {
        // Each term repeats the demand, so nested loops multiply it.
        nodes += ofList.size();
        Demand part = nodes > MOST_NODES ? null : ofLists(term, ofList, root);
        if (part == null) {
          return null;
        }
        parts.add(part);
      }
      return new Demand.All(parts);
    }
    if (node instanceof LogicNodes.OrValue or && or.fallback instanceof ConstantNode fallback) {
      Place place = placeOf(or.optional, root);
      return place == null
          ? null
          : place.demanding(ofList, fallback.value instanceof ListValue list && list.isEmpty());
    }
    return ofRequired(node, ofList, root);
  }

  private @Nullable Demand ofValue(PlanNode operand, Gives test, int root) {
    PlanNode node = definitionOf(operand);
    if (node instanceof LogicNodes.OrValue or && or.fallback instanceof ConstantNode fallback) {
      Place place = placeOf(or.optional, root);
      return place == null ? null : place.demanding(test, test.holdsFor(fallback.value, budget));
    }
    return ofRequired(node, test, root);
  }

  private @Nullable Demand ofRequired(PlanNode node, Demand ofValue, int root) {
    Place place = placeOf(node, root);
    return place == null || place.isOptional() ? null : place.demanding(ofValue, false);
  }

  private @Nullable Place placeOf(PlanNode read, int root) {
    PlanNode node = definitionOf(read);
    if (node instanceof NameNodes.Local local) {
      return local.slot == root ? new Place(List.of(), 0) : null;
    }
    if (node instanceof NameNodes.Input input) {
      List<String> path = root == RESOURCE ? inputs.get(input.name) : null;
      return path == null ? null : new Place(path, path.size());
    }
    if (!(node instanceof Select select) || (nodes += select.fields.length) > MOST_NODES) {
      return null;
    }
    Place start = placeOf(select.operand, root);
    if (start == null || start.isOptional()) {
      return null;
    }
    List<String> fields = new ArrayList<>(start.fields);
    fields.addAll(List.of(select.fields));
    return new Place(fields, start.fields.size() + select.firstOptional);
  }

  private static PlanNode definitionOf(PlanNode node) {
    PlanNode definition = node;
    while (definition instanceof NameNodes.Lazy variable) {
      definition = variable.definition;
    }
    return definition;
  }
}
