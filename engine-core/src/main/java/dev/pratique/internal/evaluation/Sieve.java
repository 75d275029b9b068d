package dev.pratique.internal.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Demand;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Up to 64 demands, laid over one another so that each field of a resource is looked up once. A
 * demand is known by one bit. It is not changed once it has been published.
 */
final class Sieve {
  /** The most that the sizes of a sieve's demands add up to, since adding one copies arrays. */
  static final int CAPACITY = 2_000;

  private final String name;
  private long needPresence;
  private long needMap;
  private long needList;
  private long needAbsence;
  private Sieve[] fields = {};

  private @Nullable Sieve elements;
  private Demand.Test[] tests = {};
  private long[] testers = {};

  Sieve() {
    this("");
  }

  private Sieve(String name) {
    // Jackson interns the keys that it reads, so a look-up then compares no characters.
    this.name = name.intern();
  }

  void add(Demand demand, long bit) {
    if (demand instanceof Demand.All all) {
      for (Demand part : all.parts()) {
        add(part, bit);
      }
    } else if (demand instanceof Demand.Field field) {
      needMap |= bit;
      Sieve below = field(field.name());
      below.needPresence |= field.mayBeAbsent() ? 0 : bit;
      below.add(field.ofValue(), bit);
    } else if (demand instanceof Demand.Each each) {
      needList |= bit;
      elements = elements == null ? new Sieve() : elements;
      elements.add(each.ofElement(), bit);
    } else if (demand instanceof Demand.Any any) {
      addAlternatives(any, bit);
    } else {
      addTest((Demand.Test) demand, bit);
    }
  }

  private void addAlternatives(Demand.Any any, long bit) {
    switch (any.alternatives().size()) {
      case 0 -> needAbsence |= bit;
      case 1 -> add(any.alternatives().get(0), bit);
      default -> addTest(new Alternatives(any), bit);
    }
  }

  private Sieve field(String key) {
    for (Sieve known : fields) {
      if (known.name.equals(key)) {
        return known;
      }
    }
    fields = Arrays.copyOf(fields, fields.length + 1);
    fields[fields.length - 1] = new Sieve(key);
    return fields[fields.length - 1];
  }

  private void addTest(Demand.Test test, long bit) {
    tests = Arrays.copyOf(tests, tests.length + 1);
    testers = Arrays.copyOf(testers, tests.length);
    tests[tests.length - 1] = test;
    testers[tests.length - 1] = bit;
  }

  /** Returns the bits of the demands that a value does not meet. */
  long unmet(JsonNode value, Budget budget) {
    long unmet = needAbsence;
    if (value instanceof ObjectNode map) {
      budget.spend(fields.length);
      for (Sieve field : fields) {
        JsonNode child = map.get(field.name);
        unmet |= child == null ? field.needPresence : field.unmet(child, budget);
      }
    } else {
      unmet |= needMap;
    }
    if (elements != null && value instanceof ArrayNode list) {
      budget.spend(list.size());
      for (int i = 0; i < list.size(); i++) {
        unmet |= elements.unmet(list.get(i), budget);
      }
    } else {
      unmet |= needList;
    }
    budget.spend(tests.length);
    for (int i = 0; i < tests.length; i++) {
      unmet |= tests[i].accepts(value, budget) ? 0 : testers[i];
    }
    return unmet;
  }

  private static final class Alternatives implements Demand.Test {
    private final Sieve[] sieves;

    Alternatives(Demand.Any any) {
      this.sieves = new Sieve[any.alternatives().size()];
      for (int i = 0; i < sieves.length; i++) {
        sieves[i] = new Sieve();
        sieves[i].add(any.alternatives().get(i), 1);
      }
    }

    @Override
    public boolean accepts(JsonNode value, Budget budget) {
      for (Sieve sieve : sieves) {
        if (sieve.unmet(value, budget) == 0) {
          return true;
        }
      }
      return false;
    }
  }
}
