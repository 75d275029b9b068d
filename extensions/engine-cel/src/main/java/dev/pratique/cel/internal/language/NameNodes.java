package dev.pratique.cel.internal.language;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The nodes that read a name. */
final class NameNodes {
  private NameNodes() {}

  /** A value of the host's, such as {@code object}. */
  static final class Input extends PlanNode {
    final String name;
    private final Function<EvaluationInputs, Object> reader;

    Input(String name, Function<EvaluationInputs, Object> reader) {
      this.name = name;
      this.reader = reader;
      this.isForeign = true;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = reader.apply(activation.host());
      return value instanceof JsonNode json ? Values.of(json) : value;
    }
  }

  /** A name that has no value. */
  static final class Undefined extends PlanNode {
    private final String name;

    Undefined(String name) {
      this.name = name;
    }

    @Override
    Object evaluate(Activation activation) {
      throw new CelException("no such attribute(s): " + name);
    }
  }

  /** The variable of a loop. */
  static final class Local extends PlanNode {
    final int slot;

    Local(int slot) {
      this.slot = slot;
    }

    @Override
    Object evaluate(Activation activation) {
      return activation.locals[slot];
    }
  }

  /** {@code cel.bind}, which leaves the value's own node in the slot until the value is needed. */
  static final class Bind extends PlanNode {
    final int slot;
    final PlanNode value;
    final PlanNode body;

    Bind(int slot, PlanNode value, PlanNode body) {
      this.slot = slot;
      this.value = value;
      this.body = body;
    }

    @Override
    Object evaluate(Activation activation) {
      activation.locals[slot] = value;
      return body.evaluate(activation);
    }
  }

  /** A name that {@link Bind} introduced. */
  static final class Bound extends PlanNode {
    final int slot;

    Bound(int slot) {
      this.slot = slot;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = activation.locals[slot];
      if (value instanceof PlanNode pending) {
        try {
          value = pending.evaluate(activation);
        } catch (CelException e) {
          value = e;
        }
        activation.locals[slot] = value;
      }
      return orThrow(value);
    }
  }

  /** One of {@code variables}. */
  static final class Lazy extends PlanNode {
    private final String name;
    final int slot;
    final PlanNode definition;

    Lazy(String name, int slot, PlanNode definition) {
      this.name = name;
      this.slot = slot;
      this.definition = definition;
      this.isForeign = definition.isForeign;
    }

    @Override
    Object evaluate(Activation activation) {
      Object value = activation.variables[slot];
      if (value == null && activation.isReplay()) {
        value = definition.evaluate(activation);
        activation.variables[slot] = value;
      }
      if (value == null) {
        try {
          value = definition.evaluate(activation);
          activation.host().variableComputed(name, value);
        } catch (CelException e) {
          value = activation.host().variableFailed(name, e);
        }
        activation.variables[slot] = value;
      }
      return orThrow(value);
    }
  }

  /** {@code variables} as a whole, for the uses that do not name a field outright. */
  static final class AllVariables extends PlanNode {
    private final Map<String, CelEnvironment.Global> variables;

    AllVariables(Map<String, CelEnvironment.Global> variables) {
      this.variables = variables;
      this.isForeign = true;
    }

    @Override
    Object evaluate(Activation activation) {
      return new MapValue() {
        @Override
        public @Nullable Object find(Object key) {
          CelEnvironment.Global variable = key instanceof String name ? variables.get(name) : null;
          return variable == null ? null : variable.node().evaluate(activation);
        }

        @Override
        public int size() {
          return variables.size();
        }

        @Override
        public ListValue keys() {
          return ListValue.copyOf(variables.keySet());
        }
      };
    }
  }

  private static Object orThrow(Object value) {
    if (value instanceof CelException error) {
      throw error;
    }
    return value;
  }
}
