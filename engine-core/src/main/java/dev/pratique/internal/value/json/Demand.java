package dev.pratique.internal.value.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import java.util.List;

/**
 * What a value has to be like, in a form in which the demands of many rules are checked in one walk
 * over a resource. Immutable.
 */
public sealed interface Demand {
  static Demand always() {
    return new All(List.of());
  }

  static Demand never() {
    return new Any(List.of());
  }

  /** Returns the number of demands that this is made of. */
  default int size() {
    return 1;
  }

  private static int sizeOf(List<Demand> demands) {
    int size = 1;
    for (Demand demand : demands) {
      size += demand.size();
    }
    return size;
  }

  record All(List<Demand> parts) implements Demand {
    @Override
    public int size() {
      return sizeOf(parts);
    }
  }

  record Any(List<Demand> alternatives) implements Demand {
    @Override
    public int size() {
      return sizeOf(alternatives);
    }
  }

  /** The value is a map. A field that is null is not absent. */
  record Field(String name, boolean mayBeAbsent, Demand ofValue) implements Demand {
    @Override
    public int size() {
      return 1 + ofValue.size();
    }
  }

  /** The value is a list. */
  record Each(Demand ofElement) implements Demand {
    @Override
    public int size() {
      return 1 + ofElement.size();
    }
  }

  /** A check that reads nothing but the value. */
  non-sealed interface Test extends Demand {
    boolean accepts(JsonNode value, Budget budget);
  }
}
