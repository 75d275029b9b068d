package dev.pratique.internal.classic.provenance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.classic.provenance.Derivation.Compared;
import dev.pratique.internal.classic.provenance.Derivation.Computed;
import dev.pratique.internal.classic.provenance.Derivation.Junction;
import dev.pratique.internal.classic.provenance.Derivation.ListOf;
import dev.pratique.internal.classic.provenance.Derivation.MapOf;
import dev.pratique.internal.classic.provenance.Derivation.OneOf;
import dev.pratique.internal.classic.provenance.Derivation.Operation;
import dev.pratique.internal.classic.provenance.Derivation.Projected;
import dev.pratique.internal.classic.provenance.Derivation.Stored;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one expression again, and keeps how each value came about. It follows paths and projections
 * itself, and has the real evaluator apply functions and comparisons. Unlike that, it looks at
 * every operand, since one that was not reached may be at fault too. Not thread-safe.
 */
final class ExpressionTracer {
  private static final int BYTES_PER_ELEMENT = 32;
  private static final Map<String, Operation> OPERATIONS =
      Map.of(
          "contains", Operation.CONTAINS,
          "length", Operation.LENGTH,
          "add", Operation.SUM,
          "sum", Operation.SUM,
          "subtract", Operation.DIFFERENCE);

  private final ExpressionCompiler compiler;
  private final Environment environment;
  private final Function<String, Derivation> names;
  private final List<Derivation> holes;
  private final List<String> holeTexts;
  private final IdentityHashMap<JmesPath, Expression> compiled = new IdentityHashMap<>();

  /** Stands for all the variables in sight. */
  private final Derivation top = Derivation.given(Json.object());

  ExpressionTracer(
      ExpressionCompiler compiler,
      Environment environment,
      Function<String, Derivation> names,
      List<Derivation> holes,
      List<String> holeTexts) {
    this.compiler = compiler;
    this.environment = environment;
    this.names = names;
    this.holes = holes;
    this.holeTexts = holeTexts;
  }

  /** Follows an expression from a value, or with null from the variables in sight. */
  Derivation run(JmesPath tree, @Nullable Derivation input) {
    return trace(tree, requireNonNullElse(input, top));
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isTop(Derivation current) {
    return current == top;
  }

  private Derivation trace(JmesPath node, Derivation current) {
    environment.budget().spend(1);
    if (node instanceof JmesPath.Current && !isTop(current)) {
      return current;
    } else if (node instanceof JmesPath.Key key) {
      return field(current, key.name());
    } else if (node instanceof JmesPath.Variable variable) {
      return names.apply(variable.name());
    } else if (node instanceof JmesPath.ComputedKey key) {
      return field(current, trace(key.name(), current).value().asText());
    } else if (node instanceof JmesPath.Index index) {
      return element(current, index.index());
    } else if (node instanceof JmesPath.Path path) {
      return chain(path.steps(), current);
    } else if (node instanceof JmesPath.Pipe pipe) {
      return chain(pipe.stages(), current);
    } else if (node instanceof JmesPath.Literal literal) {
      return new Computed(literal.value(), Operation.LITERAL, List.of());
    } else if (node instanceof JmesPath.FilledText text) {
      return filled(node, text);
    } else if (node instanceof JmesPath.FilledJson json) {
      return filled(node, json.text());
    } else if (node instanceof JmesPath.Or or) {
      return Junction.of(true, all(or.operands(), current));
    } else if (node instanceof JmesPath.And and) {
      return Junction.of(false, all(and.operands(), current));
    } else if (node instanceof JmesPath.Not not) {
      Derivation operand = trace(not.operand(), current);
      return new Computed(
          BooleanNode.valueOf(!Values.isTruthy(operand.value())), Operation.NOT, List.of(operand));
    } else if (node instanceof JmesPath.Comparison comparison) {
      return compare(comparison, current);
    } else if (node instanceof JmesPath.FunctionCall call) {
      return call(call, current);
    }
    return collection(node, current);
  }

  private Derivation collection(JmesPath node, Derivation current) {
    if (node instanceof JmesPath.SelectList list) {
      List<Derivation> elements = all(list.elements(), current);
      return current.value().isNull()
          ? current
          : ListOf.of(elements, Derivation.firstLocation(elements));
    } else if (node instanceof JmesPath.SelectObject object) {
      Map<String, Derivation> fields = new LinkedHashMap<>();
      for (JmesPath.SelectObject.Entry entry : object.entries()) {
        fields.put(trace(entry.key(), current).value().asText(), trace(entry.value(), current));
      }
      return current.value().isNull()
          ? current
          : MapOf.of(fields, Derivation.firstLocation(List.copyOf(fields.values())));
    } else if (node instanceof JmesPath.ListProjection it) {
      return project(trace(it.source(), current), JsonNodeType.ARRAY, null, it.each());
    } else if (node instanceof JmesPath.ValueProjection it) {
      return project(trace(it.source(), current), JsonNodeType.OBJECT, null, it.each());
    } else if (node instanceof JmesPath.FilterProjection it) {
      return project(trace(it.source(), current), JsonNodeType.ARRAY, it.condition(), it.each());
    } else if (node instanceof JmesPath.FlattenProjection it) {
      return project(flattened(trace(it.source(), current)), JsonNodeType.ARRAY, null, it.each());
    } else if (node instanceof JmesPath.SliceProjection it) {
      List<Derivation> source = List.of(trace(it.source(), current));
      JmesPath slice =
          new JmesPath.SliceProjection(
              new JmesPath.Index(0), it.start(), it.stop(), it.step(), new JmesPath.Current());
      Derivation part = new Computed(apply(node, slice, source), Operation.OTHER, source);
      return project(part, JsonNodeType.ARRAY, null, it.each());
    }
    throw new UntraceableException();
  }

  private List<Derivation> all(List<JmesPath> nodes, Derivation current) {
    return nodes.stream().map(node -> trace(node, current)).toList();
  }

  private Derivation chain(List<JmesPath> steps, Derivation start) {
    Derivation current = start;
    for (JmesPath step : steps) {
      current = trace(step, current);
    }
    return current;
  }

  private Derivation field(Derivation current, String key) {
    return isTop(current) ? names.apply(key) : current.field(key);
  }

  private Derivation element(Derivation list, long index) {
    long at = index < 0 ? index + list.value().size() : index;
    if (!list.value().isArray() || at < 0 || at >= list.value().size()) {
      return nothingFrom(list);
    }
    if (list instanceof Stored stored) {
      return stored.element((int) at);
    }
    List<Derivation> elements = elementsOf(list);
    Derivation taken = elements.get((int) at);
    // A fixed place in a text or a selection hides nothing, but one in a sorted list does.
    boolean standsForOthers =
        taken instanceof Projected || (list instanceof Computed && taken instanceof Stored);
    return standsForOthers ? new OneOf(taken, ListOf.of(elements, list.location())) : taken;
  }

  private List<Derivation> elementsOf(Derivation container) {
    environment.budget().spend(container.value().size());
    return container.elements();
  }

  private static Derivation nothingFrom(Derivation source) {
    return new Computed(NullNode.getInstance(), Operation.OTHER, List.of(), source.location());
  }

  private Derivation flattened(Derivation list) {
    if (!list.value().isArray()) {
      return list;
    }
    List<Derivation> elements = new ArrayList<>();
    for (Derivation element : elementsOf(list)) {
      elements.addAll(element.value().isArray() ? elementsOf(element) : List.of(element));
    }
    return ListOf.of(elements, list.location());
  }

  private Derivation project(
      Derivation source, JsonNodeType wanted, @Nullable JmesPath condition, JmesPath each) {
    if (source.value().getNodeType() != wanted) {
      return nothingFrom(source);
    }
    List<Derivation> results = new ArrayList<>();
    for (Derivation element : elementsOf(source)) {
      Derivation filter = condition == null ? null : trace(condition, element);
      if (filter == null || Values.isTruthy(filter.value())) {
        Derivation result = trace(each, element);
        if (!result.value().isNull()) {
          environment.budget().grow(BYTES_PER_ELEMENT);
          results.add(new Projected(result, element, filter));
        }
      }
    }
    return ListOf.of(results, source.location());
  }

  private Derivation filled(JmesPath node, JmesPath.FilledText text) {
    return new Computed(
        apply(node, node, List.of()),
        Operation.OTHER,
        holes.subList(text.firstHole(), text.firstHole() + text.pieces().size() - 1));
  }

  private Derivation compare(JmesPath.Comparison node, Derivation current) {
    List<Derivation> sides = all(List.of(node.left(), node.right()), current);
    JmesPath ofInputs =
        new JmesPath.Comparison(node.relation(), new JmesPath.Index(0), new JmesPath.Index(1));
    return new Compared(apply(node, ofInputs, sides), node.relation(), sides.get(0), sides.get(1));
  }

  private Derivation call(JmesPath.FunctionCall call, Derivation current) {
    List<Derivation> inputs = new ArrayList<>();
    List<JmesPath> arguments = new ArrayList<>();
    for (JmesPath argument : call.arguments()) {
      if (argument instanceof JmesPath.Reference) {
        arguments.add(argument);
      } else {
        arguments.add(new JmesPath.Index(inputs.size()));
        inputs.add(trace(argument, current));
      }
    }
    JsonNode value =
        apply(call, new JmesPath.FunctionCall(call.name(), arguments, call.offset()), inputs);
    // These two are a projection and a field by another name.
    if (call.name().equals("map")
        && value.isArray()
        && arguments.get(0) instanceof JmesPath.Reference each) {
      return ListOf.of(
          elementsOf(inputs.get(0)).stream()
              .<Derivation>map(it -> new Projected(trace(each.target(), it), it, null))
              .toList(),
          inputs.get(0).location());
    } else if (call.name().equals("lookup") && inputs.get(0).value().isObject()) {
      return inputs.get(0).field(inputs.get(1).value().asText());
    }
    return new Computed(
        value,
        value.isNull() ? Operation.OTHER : OPERATIONS.getOrDefault(call.name(), Operation.OTHER),
        inputs);
  }

  /** Evaluates a node in a form that reads its operands from a list. */
  private JsonNode apply(JmesPath node, JmesPath ofInputs, List<Derivation> inputs) {
    Expression expression = compiled.computeIfAbsent(node, key -> compiler.compile(ofInputs));
    if (!expression.flaws().isEmpty()) {
      throw new UntraceableException();
    }
    try {
      return expression.search(ListOf.of(inputs, null).value(), environment, holeTexts);
    } catch (EvaluationException e) {
      // The whole expression did not fail, so it never got to this part, or absorbed the error.
      return NullNode.getInstance();
    }
  }
}
