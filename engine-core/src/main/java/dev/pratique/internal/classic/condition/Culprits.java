package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.Sets;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Derivation.Compared;
import dev.pratique.internal.classic.provenance.Derivation.Computed;
import dev.pratique.internal.classic.provenance.Derivation.Junction;
import dev.pratique.internal.classic.provenance.Derivation.OneOf;
import dev.pratique.internal.classic.provenance.Derivation.Projected;
import dev.pratique.internal.classic.provenance.Derivation.Stored;
import dev.pratique.internal.classic.provenance.Location;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what makes a condition hold, so that one more violation is one more culprit and mending one
 * adds none. Not thread-safe.
 *
 * <p>A value that sums up several things would be the same for one violation as for another, so it
 * stands for those things: a boolean for the operands that decide it, a count for what it counts.
 * Where it is not known which of them matter, every field that went into the value is a culprit.
 */
public final class Culprits {
  private static final int BYTES_PER_CULPRIT = 64;
  private static final Set<String> KEPT_BY_THE_SERVER =
      Set.of("/metadata/managedFields", "/metadata/resourceVersion", "/metadata/generation");

  private final Budget budget;
  private final String part;
  private final List<Culprit> found;

  /** The side on which the values lie beyond a bound; they may move away from it. */
  private final Order worse;

  private final @Nullable Location tested;

  /** The elements of one result share their inputs. */
  private final Set<List<Derivation>> seen = Sets.newIdentityHashSet();

  public Culprits(String part, Budget budget) {
    this(budget, part, new ArrayList<>(), Order.NONE, null);
  }

  private Culprits(
      Budget budget, String part, List<Culprit> found, Order worse, @Nullable Location tested) {
    this.budget = budget;
    this.part = part;
    this.found = found;
    this.worse = worse;
    this.tested = tested;
  }

  public List<Culprit> found() {
    return found;
  }

  private Culprits beyond(Order side) {
    return new Culprits(budget, part, found, side, tested);
  }

  private Culprits testing(@Nullable Location container) {
    return new Culprits(budget, part, found, worse, container);
  }

  /** Adds why a value counts as true, or as false. */
  private void addTruth(Derivation it) {
    budget.spend(1);
    if (it instanceof Projected projected) {
      addTruth(projected.result());
    } else if (it instanceof Junction junction) {
      addDeciding(junction);
    } else if (it instanceof Compared compared) {
      addCompared(compared);
    } else if (it instanceof OneOf one) {
      addRivals(one);
    } else if (it.value().isContainerNode() && !it.value().isEmpty()) {
      addPresent(it);
    } else if (it instanceof Computed call
        && !call.inputs().isEmpty()
        && !call.value().isNumber()) {
      addCall(call);
    } else if (it.value().isBoolean() || !Values.isTruthy(it.value())) {
      // Which of the two it is follows from the condition, and false is as good as absent.
      add(it.location(), BooleanNode.TRUE);
    } else {
      addValues(List.of(it));
    }
  }

  /** The true operands of {@code ||} and the false ones of {@code &&} decide, or else all do. */
  private void addDeciding(Junction junction) {
    List<Derivation> operands = junction.operands();
    Predicate<Derivation> decides =
        each -> !isLiteral(each) && Values.isTruthy(each.value()) == junction.isOr();
    boolean allDecide = operands.stream().noneMatch(decides);
    List<List<Culprit>> tests = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Derivation operand = operands.get(i);
      if (!isLiteral(operand) && (allDecide || decides.test(operand))) {
        Culprits ofOperand = new Culprits(part + "." + i, budget);
        ofOperand.addTruth(operand);
        tests.add(ofOperand.found);
      }
    }

    found.addAll(allDecide ? Culprit.ofAll(tests) : Culprit.ofAny(tests));
  }

  private void addCall(Computed call) {
    List<Derivation> inputs = call.inputs();
    if (call.operation() == Derivation.Operation.NOT) {
      addTruth(inputs.get(0));
    } else if (call.operation() == Derivation.Operation.CONTAINS
        && inputs.get(0).value().isArray()) {
      Derivation wanted = inputs.get(1);
      if (!call.value().booleanValue()) {
        addValues(List.of(wanted), call.location());
        return;
      }
      budget.spend(inputs.get(0).value().size());
      for (Derivation element : inputs.get(0).elements()) {
        if (Json.equal(element.value(), wanted.value())) {
          addValues(List.of(element, wanted));
        }
      }
    } else {
      addValues(inputs);
    }
  }

  /** Adds a list or map of which it only matters that it has something. */
  private void addPresent(Derivation container) {
    Culprits test = testing(container.source() instanceof Stored it ? it.location() : null);
    if (container.value().isArray()) {
      container.elements().forEach(test::addForbidden);
    } else {
      test.addEverything(container);
    }
  }

  private void addCompared(Compared it) {
    JsonNode left = it.left().value();
    JsonNode right = it.right().value();
    Order order = left.isNumber() && right.isNumber() ? order(left, right) : Order.NONE;
    // At the bound, `>=` is true and `<` false for the same reason as above it.
    Order atBound =
        switch (it.relation()) {
          case AT_LEAST, LESS -> Order.GREATER;
          case AT_MOST, GREATER -> Order.LESS;
          default -> Order.EQUAL;
        };
    Order side = order == Order.EQUAL ? atBound : order;
    addOrdered(it.left(), it.right(), side, side == atBound);
  }

  /** Takes two sides, and which of them is too large, if either is. */
  void addOrdered(Derivation left, Derivation right, Order side, boolean includesBound) {
    if (side == Order.GREATER) {
      addExcess(left, right, includesBound);
    } else if (side == Order.LESS) {
      addExcess(right, left, includesBound);
    } else if (left.value().isContainerNode() && isNothing(right)) {
      addTruth(left);
    } else {
      addValues(List.of(left, right));
    }
  }

  private void addExcess(Derivation larger, Derivation smaller, boolean includesBound) {
    Tally tally = new Tally(larger, smaller, budget);
    Location location = Derivation.firstLocation(List.of(larger, smaller));
    Double above = new Operand(larger.value()).number();
    Double below = new Operand(smaller.value()).number();
    List<Derivation> surplus = tally.surplus();
    if (!tally.counts() || above == null || below == null) {
      addMembers(surplus);
      add(
          location,
          Json.array().add(larger.value()).add(smaller.value()),
          old ->
              old.isArray()
                  && isAtMost(larger.value(), old.path(0))
                  && isAtMost(old.path(1), smaller.value()),
          1);
    } else {
      double excess = above - below + (includesBound ? 1 : 0);
      boolean allowsNone = surplus.size() == excess;
      for (Derivation element : surplus) {
        if (allowsNone && below <= 1 && smaller.location() == null) {
          testing(listOf(element)).addForbidden(element);
        } else {
          testing(allowsNone && below <= 1 ? listOf(element) : null).addMember(element);
        }
      }
      if (!allowsNone) {
        add(
            location,
            DoubleNode.valueOf(excess),
            old -> old.isNumber() && excess <= old.doubleValue(),
            (int) excess);
      }
    }
    tally.raising().forEach(beyond(Order.GREATER)::addSummedUp);
    tally.lowering().forEach(beyond(Order.LESS)::addSummedUp);
  }

  /** Returns the list or map that an element is in, unless it was picked from there. */
  private static @Nullable Location listOf(Derivation element) {
    if (element instanceof Projected it) {
      return it.filter() == null && Json.same(it.value(), it.owner().value())
          ? listOf(it.owner())
          : null;
    }
    return element instanceof Stored stored ? stored.holder() : null;
  }

  /** Where there may be no element, {@code all[].field} picks by that field, as a filter does. */
  private void addForbidden(Derivation element) {
    if (element instanceof Projected it
        && it.filter() == null
        && it.source() instanceof Stored field
        && !field.location().equals(it.owner().location())) {
      Culprits test = testing(field.location());
      test.addMember(element);
      test.addEverything(field);
    } else {
      addMember(element);
    }
  }

  private void addMembers(List<Derivation> elements) {
    elements.forEach(this::addMember);
  }

  /** Adds which element it is and why it was picked, but nothing else that it holds. */
  public void addMember(Derivation element) {
    if (element instanceof Projected it) {
      addMember(it.owner());
      if (it.filter() != null) {
        addTruth(it.filter());
      }
    } else if (element instanceof Stored stored) {
      add(stored.location(), BooleanNode.TRUE);
    } else {
      add(element.location(), element.value());
      addSummedUp(element);
    }
  }

  /** Adds values that together are at fault, and what each of them sums up. */
  public void addValues(List<Derivation> values) {
    addValues(values, null);
  }

  void addValues(List<Derivation> values, @Nullable Location otherwise) {

    ArrayNode together = Json.array();
    for (Derivation each : values) {
      together.add(standsForContainer(each) ? NullNode.getInstance() : each.value());
    }
    Location location = Derivation.firstLocation(values);
    int before = found.size();
    for (Derivation each : values) {
      if (each.value().isContainerNode()) {
        addEverything(each);
      } else {
        addSummedUp(each);
      }
    }
    // What a boolean or a container sums up says where the fault lies, and how often.
    boolean isExplained =
        found.size() > before
            && values.stream().anyMatch(it -> it.value().isBoolean() || standsForContainer(it));
    add(
        isExplained ? null : location == null ? otherwise : location,
        together,
        null,
        isExplained ? 0 : 1);
  }

  private static boolean isLiteral(Derivation it) {
    return it instanceof Computed call && call.operation() == Derivation.Operation.LITERAL;
  }

  private static boolean isNothing(Derivation it) {
    return it.location() == null && !Values.isTruthy(it.value());
  }

  /** A list or map, or a text made from one, changes also when it only loses elements. */
  private boolean standsForContainer(Derivation it) {
    budget.spend(1);
    return it.location() != null
        && (it.value().isContainerNode()
            || (it.value().isTextual()
                && it.source() instanceof Computed call
                && call.inputs().stream().anyMatch(this::standsForContainer)));
  }

  /** Adds what the value alone does not tell. */
  private void addSummedUp(Derivation it) {
    budget.spend(1);
    if (it instanceof Stored || it.location() == null) {
      return;
    }
    if (it instanceof Projected projected) {
      addSummedUp(projected.result());
    } else if (it.value().isBoolean() || it instanceof Compared) {
      addTruth(it);
    } else if (it instanceof OneOf one) {
      addRivals(one);
    } else if (it instanceof Junction junction) {
      addOperands(junction);
    } else if (it instanceof Computed call && seen.add(call.inputs())) {
      for (Derivation input : call.inputs()) {
        if (call.operation() == Derivation.Operation.LENGTH && input.value().isContainerNode()) {
          addMembers(input.elements());
        } else if (call.operation() == Derivation.Operation.LOOKUP
            || input.value().isContainerNode()) {
          addEverything(input);
        } else {
          addSummedUp(input);
        }
      }
    }
  }

  /** Any element of the list may be the next to be taken. */
  private void addRivals(OneOf one) {
    for (Derivation element : one.list().elements()) {
      addMember(element);
      if (!element.value().isContainerNode()) {
        addEverything(element);
      }
    }
  }

  /** An operand that is set but not chosen led to the choice, or would be the next one. */
  @SuppressWarnings("ReferenceEquality")
  private void addOperands(Junction junction) {
    for (Derivation operand : junction.operands()) {
      if (operand == junction.chosen()) {
        addSummedUp(operand);
      } else if (operand.location() != null
          && Values.isTruthy(operand.value())
          && (junction.isOr() || !operand.value().isContainerNode())) {
        addTruth(operand);
      }
    }
  }

  /** Adds each field that a value holds. An element with no name is known only as a whole. */
  private void addEverything(Derivation it) {
    Location location = it.location();
    if (location == null
        || (it instanceof Stored && KEPT_BY_THE_SERVER.contains(location.pointer()))) {
      return;
    }
    if (!it.value().isContainerNode()) {
      addField(location, it.value());
      addSummedUp(it);
      return;
    }
    if (it instanceof OneOf one) {
      addEverything(one.list());
      return;
    }
    budget.spend(it.value().size());
    for (Derivation element : it.elements()) {
      if (it.value().isArray()
          && element.source() instanceof Stored
          && !element.value().has("name")) {
        // A scalar names its own place in a list, which would keep it from moving to the bound.
        addField(element instanceof Stored ? location : element.location(), element.value());
      } else {
        if (element.value().isContainerNode() && element.value().isEmpty()) {
          add(element.location(), BooleanNode.TRUE);
        }
        addEverything(element);
      }
    }
  }

  private void addField(@Nullable Location location, JsonNode value) {
    Predicate<JsonNode> isNoWorseThan =
        switch (worse) {
          case GREATER -> old -> isAtMost(value, old);
          case LESS -> old -> isAtMost(old, value);
          case EQUAL, NONE -> null;
        };
    add(location, value, isNoWorseThan, 1);
  }

  private void add(@Nullable Location location, JsonNode value) {
    add(location, value, null, 1);
  }

  private void add(
      @Nullable Location location,
      JsonNode value,
      @Nullable Predicate<JsonNode> isNoWorseThan,
      int times) {
    budget.spend(1);
    budget.grow(BYTES_PER_CULPRIT);
    found.add(new Culprit(part, location, value, isNoWorseThan, times, tested));
  }

  static Order order(JsonNode left, JsonNode right) {
    return Order.of(new Operand(left), new Operand(right));
  }

  private static boolean isAtMost(JsonNode left, JsonNode right) {
    return Json.equal(left, right) || order(left, right).isAtMost();
  }
}
