package dev.pratique.internal.classic.condition;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Location;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.List;

/** Two amounts, of which the larger is at fault, taken apart into their terms. */
final class Tally {
  private final List<Derivation> added = new ArrayList<>();
  private final Multiset<Location> takenAway = HashMultiset.create();
  private final List<Derivation> raising = new ArrayList<>();
  private final List<Derivation> lowering = new ArrayList<>();
  private final Budget budget;
  private boolean counts;

  Tally(Derivation larger, Derivation smaller, Budget budget) {
    this.budget = budget;
    add(larger, true);
    add(smaller, false);
  }

  private void add(Derivation term, boolean raises) {
    budget.spend(1);
    if (term instanceof Derivation.Junction junction
        && junction.isOr()
        && junction.operands().stream().skip(1).allMatch(each -> each.location() == null)) {
      add(junction.chosen(), raises);
    } else if (term instanceof Derivation.Projected projected) {
      add(projected.result(), raises);
    } else if (!(term instanceof Derivation.Computed call && addInputs(call, raises))) {
      (raises ? raising : lowering).add(term);
    }
  }

  private boolean addInputs(Derivation.Computed call, boolean raises) {
    List<Derivation> inputs = call.inputs();
    switch (call.operation()) {
      case SUM ->
          (inputs.size() == 1 ? inputs.get(0).elements() : inputs).forEach(it -> add(it, raises));
      case DIFFERENCE -> {
        add(inputs.get(0), raises);
        add(inputs.get(1), !raises);
      }
      case LENGTH -> {
        if (!inputs.get(0).value().isContainerNode()) {
          return false;
        }
        counts = true;
        budget.spend(inputs.get(0).value().size());
        for (Derivation element : inputs.get(0).elements()) {
          if (raises) {
            added.add(element);
          } else if (ownerOf(element) instanceof Derivation.Stored owner) {
            takenAway.add(owner.location());
          }
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Returns the element that projections started from. */
  static Derivation ownerOf(Derivation element) {
    return element instanceof Derivation.Projected it ? ownerOf(it.owner()) : element;
  }

  /** Returns whether a term is the length of a list or map. */
  boolean counts() {
    return counts;
  }

  /** Returns the elements that are counted on the larger side, and not on the smaller. */
  List<Derivation> surplus() {
    Multiset<Location> unused = HashMultiset.create(takenAway);
    List<Derivation> surplus = new ArrayList<>();
    for (Derivation element : added) {
      if (!(ownerOf(element) instanceof Derivation.Stored owner
          && unused.remove(owner.location()))) {
        surplus.add(element);
      }
    }
    return surplus;
  }

  /** Returns the terms that are no counts, and make matters worse as they grow. */
  List<Derivation> raising() {
    return raising;
  }

  /** Returns the terms that are no counts, and make matters worse as they shrink. */
  List<Derivation> lowering() {
    return lowering;
  }
}
