package dev.pratique.internal.classic.validate.assertion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.jmespath.CommunityExpression;
import dev.pratique.internal.classic.validate.assertion.AssertionTree.Failure;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node of an assertion tree. Immutable. */
sealed interface Assertion {
  void check(JsonNode value, Trail trail, Scope bindings, List<Failure> failures);

  /** Works out a value from the one at hand. */
  interface Formula {
    JsonNode apply(JsonNode value, Scope bindings);

    default JsonNode applyAt(Trail trail, JsonNode value, Scope bindings) {
      try {
        return apply(value, bindings);
      } catch (EvaluationException e) {
        throw trail.error(e.getMessage());
      }
    }
  }

  /** A formula that compiled. */
  record Written(CommunityExpression expression) implements Formula {
    @Override
    public JsonNode apply(JsonNode value, Scope bindings) {
      return expression.search(value, bindings);
    }
  }

  /** A key of a map, and what it asserts about its value. With no formula, the key is a field. */
  record Projection(String key, Notation notation, @Nullable Formula formula, Assertion inner) {
    /** Returns the bindings for the keys after this one. */
    Scope check(JsonNode owner, Trail parent, Scope bindings, List<Failure> failures) {
      Trail trail = parent.key(key, formula == null ? notation.statement() : null);
      if (formula == null && !owner.isObject() && !owner.isNull()) {
        throw trail.error("projection not recognized");
      }
      JsonNode value =
          formula == null
              ? owner.get(notation.statement())
              : formula.applyAt(trail, owner, bindings);
      if (value == null) {
        failures.add(trail.failure("Required value: field not found in the input object"));
        return bindings;
      }
      if (formula instanceof Written written) {
        trail = trail.madeBy(written.expression.tree(), value);
      }
      Scope bound = bind(bindings, notation.binding(), value);
      String index = notation.index();
      if (index == null) {
        inner.check(value, trail, bound, failures);
      } else {
        checkEach(value, index, trail, bound, failures);
      }
      return bound;
    }

    private void checkEach(
        JsonNode all, String index, Trail trail, Scope bindings, List<Failure> failures) {
      if (all.isArray()) {
        for (int i = 0; i < all.size(); i++) {
          inner.check(
              all.get(i), trail.index(i), bind(bindings, index, IntNode.valueOf(i)), failures);
        }
      } else if (all.isObject()) {
        for (Map.Entry<String, JsonNode> entry : all.properties()) {
          Scope bound = bind(bindings, index, TextNode.valueOf(entry.getKey()));
          inner.check(entry.getValue(), trail.index(entry.getKey()), bound, failures);
        }
      } else {
        throw trail.wrongType(all, "expected a slice or a map");
      }
    }

    private static Scope bind(Scope bindings, String name, JsonNode value) {
      return name.isEmpty() ? bindings : bindings.with(name, value);
    }
  }

  /** A map. An empty one asks only that there is a value. */
  record OfMap(List<Projection> projections) implements Assertion {
    @Override
    public void check(JsonNode value, Trail trail, Scope bindings, List<Failure> failures) {
      bindings.environment().budget().spend(1L + projections.size());
      if (projections.isEmpty() && value.isNull()) {
        failures.add(trail.invalid(value, "invalid value, must not be null"));
      }
      Scope inSight = bindings;
      for (Projection projection : projections) {
        inSight = projection.check(value, trail, inSight, failures);
      }
    }
  }

  /** A list, whose elements are compared in order. */
  record OfList(List<Assertion> elements) implements Assertion {
    @Override
    public void check(JsonNode value, Trail trail, Scope bindings, List<Failure> failures) {
      bindings.environment().budget().spend(1);
      if (value.isNull()) {
        failures.add(trail.invalid(value, "value is null"));
      } else if (!value.isArray()) {
        throw trail.wrongType(value, "expected a slice");
      } else if (value.size() != elements.size()) {
        failures.add(trail.invalid(value, "lengths of slices don't match"));
      } else {
        for (int i = 0; i < elements.size(); i++) {
          elements.get(i).check(value.get(i), trail.index(i), bindings, failures);
        }
      }
    }
  }

  /** A scalar, or an expression for the expected value. */
  record OfValue(Formula expectation) implements Assertion {
    @Override
    public void check(JsonNode value, Trail trail, Scope bindings, List<Failure> failures) {
      JsonNode expected = expectation.applyAt(trail, value, bindings);
      if (!Expectations.isMet(expected, value, trail, bindings.environment().budget())) {
        failures.add(trail.invalid(value, "Expected value: " + Expectations.describe(expected)));
      }
    }
  }
}
