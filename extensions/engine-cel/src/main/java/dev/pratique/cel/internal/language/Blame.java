package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.JsonMap;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields that made a condition false. Evaluation keeps no record of what it reads, so
 * that a passing request pays nothing. This class walks the plan afterwards, and evaluates parts of
 * it again to follow those that decided:
 *
 * <ul>
 *   <li>Of {@code &&}, {@code ||}, {@code all} and {@code exists}, the operand or element that
 *       settled the result. If all had to agree, the last operand or the whole list, since guards
 *       such as {@code !has(a.b) ||} come first.
 *   <li>Of a condition, its branch; of a variable, its definition; of a filter, what it kept.
 *   <li>Of anything else, the fields that its operands read.
 * </ul>
 *
 * <p>Not thread-safe.
 */
final class Blame {
  private static final Limits FOR_THE_FIRST = Limits.defaults().withSteps(200_000);

  private final Activation activation;
  private final ResourceIndex index;
  private final boolean findsAll;

  /** The field that the variable of each running loop stands for, if any. */
  private final @Nullable Culprit[] elements;

  private final @Nullable PlanNode[] bindings;

  Blame(Activation original, JsonNode resource, boolean findsAll) {
    Budget budget =
        new Budget(findsAll ? original.budget.limits() : FOR_THE_FIRST, original.budget.deadline());
    this.activation = original.forReplay(budget);
    this.index = new ResourceIndex(resource, budget);
    this.findsAll = findsAll;
    this.elements = new Culprit[original.locals.length];
    this.bindings = new PlanNode[original.locals.length];
  }

  List<Culprit> ofFalse(PlanNode condition) {
    try {
      // The first is asked for only of a condition that has just been false.
      return !findsAll
          ? of(condition, false)
          : gives(condition, false)
              ? List.copyOf(new LinkedHashSet<>(of(condition, false)))
              : List.of();
    } catch (AbortException e) {
      return List.of();
    } catch (RuntimeException | StackOverflowError e) {
      // The verdict is known, and must not turn into an error that a failure policy could ignore.
      System.getLogger("dev.pratique")
          .log(
              System.Logger.Level.WARNING,
              "the field that failed a validation could not be found",
              e);
      return List.of();
    }
  }

  /** Takes the node's value if it is a condition, and that is known. */
  private List<Culprit> of(PlanNode node, @Nullable Boolean known) {
    activation.budget.spend(1);
    if (node instanceof LogicNodes.Not not) {
      return of(not.operand, known == null ? null : !known);
    }
    if (node instanceof LogicNodes.Junction junction) {
      return ofJunction(junction, known != null ? known : gives(node, true));
    }
    if (node instanceof Loop loop) {
      return ofLoop(loop, known);
    }
    if (node instanceof LogicNodes.Conditional choice) {
      boolean holds = gives(choice.condition, true);
      List<Culprit> found = of(holds ? choice.whenTrue : choice.whenFalse, known);
      return found.isEmpty() ? of(choice.condition, holds) : found;
    }
    if (node instanceof NameNodes.Bind bind) {
      activation.locals[bind.slot] = bind.value;
      bindings[bind.slot] = bind.value;
      return of(bind.body, known);
    }
    PlanNode definition = definitionOf(node);
    if (definition != null) {
      return of(definition, known);
    }
    Culprit field = fieldOf(node);
    if (field != null) {
      return field.pointer().isEmpty() ? List.of() : List.of(field);
    }
    List<Culprit> found = new ArrayList<>();
    for (int i = 0; i < node.sources.size() && wantsMore(found); i++) {
      found.addAll(of(node.sources.get(i), null));
    }
    return found;
  }

  private List<Culprit> ofJunction(LogicNodes.Junction junction, boolean result) {
    List<Culprit> found = new ArrayList<>();
    PlanNode[] operands = junction.operands;
    if (result != junction.decisive) {
      for (int i = operands.length - 1; i >= 0 && found.isEmpty(); i--) {
        found.addAll(of(operands[i], result));
      }
      return found;
    }
    for (int i = 0; i < operands.length && wantsMore(found); i++) {
      if (gives(operands[i], result)) {
        found.addAll(of(operands[i], result));
      }
    }
    return found;
  }

  private List<Culprit> ofLoop(Loop loop, @Nullable Boolean known) {
    List<Culprit> found = List.of();
    if (loop instanceof Loop.Quantifier quantifier) {
      if (known == null || known == quantifier.decisive) {
        found = ofElements(loop, quantifier.predicate, quantifier.decisive);
      }
    } else if (loop instanceof Loop.ToList list && list.filter != null) {
      found = ofElements(loop, list.filter, true);
    }
    return found.isEmpty() ? of(loop.header.range(), null) : found;
  }

  /** Blames the elements for which a predicate gives this result. */
  private List<Culprit> ofElements(Loop loop, PlanNode predicate, boolean result) {
    Object range = valueOf(loop.header.range());
    ListValue items =
        range instanceof MapValue map
            ? map.keys()
            : range instanceof ListValue list ? list : ListValue.EMPTY;
    List<Culprit> found = new ArrayList<>();
    for (int i = 0; range != null && i < items.size() && wantsMore(found); i++) {
      loop.enter(range, items, i, activation);
      if (gives(predicate, result)) {
        Culprit element = elementOf(loop.header.range(), range, items.get(i), i);
        elements[loop.header.first()] = element;
        if (loop.header.second() >= 0) {
          elements[loop.header.second()] = element;
        }
        List<Culprit> within = of(predicate, result);
        found.addAll(within.isEmpty() && element != null ? List.of(element) : within);
      }
    }
    return found;
  }

  private @Nullable Culprit elementOf(PlanNode rangeNode, Object range, Object item, int position) {
    Culprit whole = fieldOf(rangeNode);
    if (whole == null || whole.value().isMissingNode()) {
      return locate(item);
    }
    return range instanceof MapValue ? whole.below(item.toString()) : whole.below(position);
  }

  /** Returns the field of the resource that a node reads as it is; null if there is none. */
  private @Nullable Culprit fieldOf(PlanNode node) {
    PlanNode definition = definitionOf(node);
    if (definition != null) {
      return fieldOf(definition);
    }
    if (node instanceof Select.Has has) {
      return fieldOf(has.chain);
    }
    if (node instanceof Select select) {
      Culprit field = ownerOf(select.operand);
      for (int i = 0; field != null && i < select.fields.length; i++) {
        field = field.below(select.fields[i]);
      }
      return field;
    }
    if (node instanceof Index lookup) {
      Culprit owner = ownerOf(lookup.container);
      Object key = owner == null ? null : valueOf(lookup.key);
      return owner == null || key == null
          ? null
          : key instanceof Long position
              ? owner.below(position.intValue())
              : owner.below(key.toString());
    }
    if (node instanceof LogicNodes.OrValue fallback) {
      return fieldOf(fallback.optional);
    }
    if (node instanceof LogicNodes.EagerOrValue fallback) {
      return fieldOf(fallback.optional);
    }
    if (node instanceof NameNodes.Local local) {
      return elements[local.slot];
    }
    return node instanceof NameNodes.Input ? locate(valueOf(node)) : null;
  }

  private @Nullable Culprit ownerOf(PlanNode node) {
    Culprit field = fieldOf(node);
    return field != null || node instanceof NameNodes.Input ? field : locate(valueOf(node));
  }

  private @Nullable Culprit locate(@Nullable Object value) {
    return value instanceof JsonMap map ? index.find(map.node()) : null;
  }

  private @Nullable PlanNode definitionOf(PlanNode node) {
    if (node instanceof NameNodes.Lazy variable) {
      return variable.definition;
    }
    return node instanceof NameNodes.Bound bound ? bindings[bound.slot] : null;
  }

  private boolean wantsMore(List<Culprit> found) {
    return findsAll || found.isEmpty();
  }

  private boolean gives(PlanNode condition, boolean result) {
    return valueOf(condition) instanceof Boolean value && value == result;
  }

  private @Nullable Object valueOf(PlanNode node) {
    try {
      return node.evaluate(activation);
    } catch (CelException e) {
      return null;
    }
  }
}
