package dev.pratique.convert.internal.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Translates the syntax tree of one JMESPath expression. */
public final class Queries {
  private final Scope scope;
  private final List<TemplateSyntax.Variable> holes;

  /** Whether this lies to the left of a projection, which is null if that fails. */
  private final boolean failsToNull;

  private Queries(Scope scope, List<TemplateSyntax.Variable> holes, boolean failsToNull) {
    this.failsToNull = failsToNull;
    this.scope = scope;
    this.holes = holes;
  }

  /** Translates a {@code list} or {@code jmesPath}. If demanded, an unknown key is an error. */
  public static Value of(Field text, Scope scope, boolean isDemanded) {
    return on(scope.root(text.text(), false), text, scope, isDemanded);
  }

  static Value of(TemplateSyntax.Variable variable, Scope scope, boolean isDemanded) {
    return on(scope.root(variable.query().source(), true), variable.query(), scope, isDemanded);
  }

  static Value on(Value input, Field text, Scope scope, boolean isDemanded) {
    return UnconvertibleException.within(
        text,
        () -> on(input, QuerySyntax.parse(text.text(), scope.draft().limits()), scope, isDemanded));
  }

  private static Value on(Value input, QuerySyntax query, Scope scope, boolean isDemanded) {
    JmesPath tree =
        query
            .tree(scope.draft().limits())
            .orElseThrow(
                () ->
                    new UnconvertibleException(
                        "in `"
                            + query.source()
                            + "`, the value of a variable is read as part of the expression",
                        "put the variable in quotes, or use its name without braces"));
    Value result = new Queries(scope, query.variables(), false).value(tree, input, isDemanded);
    if (ImageVariable.is(result)) {
      throw ImageVariable.unsupported();
    }
    return result;
  }

  private Value value(JmesPath node, Value current) {
    return value(node, current, false);
  }

  private Value value(JmesPath node, Value current, boolean isDemanded) {
    if (ImageVariable.is(current)
        && !(node instanceof JmesPath.Key
            || node instanceof JmesPath.ComputedKey
            || node instanceof JmesPath.Path)) {
      throw ImageVariable.unsupported();
    }
    if (node instanceof JmesPath.Current) {
      return current;
    } else if (node instanceof JmesPath.Key key) {
      return current.field(key.name(), isDemanded);
    } else if (node instanceof JmesPath.ComputedKey key) {
      return computedField(current, text(key.name()), isDemanded);
    } else if (node instanceof JmesPath.Index index) {
      return element(current, index.index());
    } else if (node instanceof JmesPath.Path path) {
      return path(path.steps(), current, isDemanded);
    } else if (node instanceof JmesPath.Literal literal) {
      return Value.of(literal.value());
    } else if (node instanceof JmesPath.FilledText text) {
      return text(text);
    } else if (node instanceof JmesPath.FilledJson json) {
      return json(json.text());
    } else if (node instanceof JmesPath.Pipe pipe) {
      return pipe.stages().stream()
          .reduce(current, (input, stage) -> value(stage, input), (first, second) -> second);
    } else if (node instanceof JmesPath.FunctionCall call) {
      List<Value> arguments = call.arguments().stream().map(each -> value(each, current)).toList();
      if (arguments.stream().anyMatch(ImageVariable::is)) {
        throw ImageVariable.unsupported();
      }
      return new Functions(scope.draft()).call(call.name(), arguments);
    }
    return projection(node, current).orElseGet(() -> operator(node, current));
  }

  private Value path(List<JmesPath> steps, Value start, boolean isDemanded) {
    Value current = start;
    for (JmesPath step : steps) {
      Value next = value(step, current, isDemanded);
      // A function is not called on a key that is unknown.
      current =
          step instanceof JmesPath.FunctionCall
                  && current.detail() instanceof Value.At at
                  && at.place().optional() != null
              ? next.onlyIf(failsToNull ? at.place().isSet() : at.place().isThere())
              : next;
    }
    return current;
  }

  private Value computedField(Value map, Value key, boolean isDemanded) {
    if (key.cel().isText()) {
      return map.field(key.cel().textValue(), isDemanded);
    }
    if (ImageVariable.is(map)) {
      return ImageVariable.ofContainerNamed(key);
    }
    key.origin().note("example");
    Place field = map.place().at(key.cel(), false);
    return Value.of(isDemanded ? map.place().demanding(field) : field);
  }

  private static Value element(Value list, long index) {
    JsonNode known = list.constant();
    if (known != null) {
      return Value.of(known.path((int) (index < 0 ? index + known.size() : index)));
    }
    if (!list.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN)) {
      return Value.NULL;
    }
    if (index >= 0) {
      return Value.of(list.place().at(Cel.of(index), true));
    }
    Place whole = new Place(list.cel(), null, list.isSet(), list.type(), list.origin(), "", false);
    return Value.of(whole.at(list.cel().method("size").binary("-", Cel.of(-index)), true));
  }

  private Value text(JmesPath.FilledText text) {
    return Templates.joined(
        text.pieces(),
        holes.subList(text.firstHole(), text.firstHole() + text.pieces().size() - 1),
        scope);
  }

  private Value json(JmesPath.FilledText text) {
    if (text.pieces().equals(List.of("", ""))) {
      Value value = Templates.variable(holes.get(text.firstHole()), scope);
      if (value.type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN, Type.Sort.LIST, Type.Sort.MAP)) {
        return value;
      }
    }
    throw new UnconvertibleException(
        "a variable between backticks is read as JSON",
        "use the variable's name without braces and backticks");
  }

  private Optional<Value> projection(JmesPath node, Value current) {
    if (node instanceof JmesPath.ListProjection list) {
      return Optional.of(project(value(list.source(), current), items -> items, list.each()));
    } else if (node instanceof JmesPath.FilterProjection filter) {
      return Optional.of(
          project(
              source(filter.source(), current),
              items -> items.filter(each -> truth(filter.condition(), each)),
              filter.each()));
    } else if (node instanceof JmesPath.FlattenProjection flatten) {
      return Optional.of(
          joinedLists(flatten.source(), current)
              .map(joined -> project(joined, items -> items, flatten.each()))
              .orElseGet(
                  () ->
                      project(source(flatten.source(), current), Items::flatten, flatten.each())));
    } else if (node instanceof JmesPath.ValueProjection values) {
      Value map = source(values.source(), current);
      if (ImageVariable.is(map)) {
        throw ImageVariable.unsupported();
      }
      return Optional.of(
          project(
              new Functions(scope.draft()).values(map.asPresent()).onlyIf(map.isSet()),
              items -> items,
              values.each()));
    }
    return Optional.empty();
  }

  private Value source(JmesPath node, Value current) {
    return new Queries(scope, holes, true).value(node, current);
  }

  private Value project(Value source, UnaryOperator<Items> selection, JmesPath each) {
    if (source.isSet().equals(Cel.FALSE) || !source.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN)) {
      return Value.NULL;
    }
    Items items = selection.apply(source.asPresent().items(scope.locals()));
    return Value.of(items.map(element -> value(each, element)), source.isSet());
  }

  /** Translates {@code a.[x, y][]}, which is how policies join lists of containers. */
  private Optional<Value> joinedLists(JmesPath source, Value current) {
    List<JmesPath> steps = source instanceof JmesPath.Path path ? path.steps() : List.of(source);
    if (!(steps.get(steps.size() - 1) instanceof JmesPath.SelectList selection)) {
      return Optional.empty();
    }
    Value owner = path(steps.subList(0, steps.size() - 1), current, false);
    List<Value> lists = selection.elements().stream().map(each -> value(each, owner)).toList();
    if (owner.isSet().equals(Cel.FALSE)
        || lists.stream().anyMatch(each -> !each.type().is(Type.Sort.LIST, Type.Sort.UNKNOWN))) {
      return Optional.empty();
    }
    List<Cel> parts = new ArrayList<>();
    Origin origin = Origin.NONE;
    for (Value list : lists) {
      Place place = list.place();
      Cel optional = place.optional();
      parts.add(
          optional != null && place.guard().equals(Cel.TRUE)
              ? optional.asOptionalElement()
              : Literals.dynamic(list.orNull()));
      origin = origin.and(list.origin().element().asList());
    }
    String name = lists.get(0).place().name();
    boolean areContainers =
        lists.stream().allMatch(each -> each.place().name().endsWith("ontainers"));
    Cel joined = scope.locals().joined(parts, Locals.elementOf(name));
    Cel named =
        scope
            .draft()
            .variables()
            .named(
                !areContainers ? "items" : lists.size() > 2 ? "allContainers" : "containers",
                joined);
    boolean isOwnerRequired =
        owner.detail() instanceof Value.At at
            && !at.place().isNullable()
            && at.place().guard().equals(Cel.TRUE);
    return Optional.of(
        Value.of(
            new Place(
                named,
                null,
                isOwnerRequired ? Cel.TRUE : owner.isSet(),
                lists.get(0).type(),
                origin,
                name,
                false)));
  }

  private Value operator(JmesPath node, Value current) {
    if (node instanceof JmesPath.Or or) {
      List<Value> operands = or.operands().stream().map(each -> value(each, current)).toList();
      Value result = operands.get(operands.size() - 1);
      for (int i = operands.size() - 2; i >= 0; i--) {
        Value first = operands.get(i);
        result =
            isBoolean(first) && isBoolean(result)
                ? Value.of(first.cel().orElse(result.cel()), Type.BOOLEAN)
                : first.or(result);
      }
      return result;
    } else if (node instanceof JmesPath.Comparison comparison) {
      return compare(
          comparison.relation(),
          value(comparison.left(), current),
          value(comparison.right(), current));
    } else if (node instanceof JmesPath.Not
        || (node instanceof JmesPath.And and
            && and.operands().stream().allMatch(each -> isBoolean(value(each, current))))) {
      return Value.of(truth(node, current), Type.BOOLEAN);
    } else if (node instanceof JmesPath.SelectList list) {
      List<Value> elements = list.elements().stream().map(each -> value(each, current)).toList();
      return Templates.list(elements).onlyIf(current.isSet());
    } else if (node instanceof JmesPath.SelectObject object) {
      Cel map =
          Literals.map(
              object.entries().stream().map(entry -> value(entry.key(), current).cel()).toList(),
              object.entries().stream()
                  .map(entry -> value(entry.value(), current).orNull())
                  .toList());
      return Value.of(map, Type.MAP).onlyIf(current.isSet());
    }
    throw new UnconvertibleException(
        (node instanceof JmesPath.SliceProjection
                ? "a slice"
                : node instanceof JmesPath.And
                    ? "`&&` between values that are no booleans"
                    : "a reference to an expression")
            + " is not converted",
        "rewrite the expression by hand");
  }

  private static boolean isBoolean(Value value) {
    return value.type().is(Type.Sort.BOOLEAN) && value.isSet().equals(Cel.TRUE);
  }

  private Cel truth(JmesPath node, Value current) {
    if (node instanceof JmesPath.And and) {
      return and.operands().stream()
          .map(each -> truth(each, current))
          .reduce(Cel.TRUE, Cel::andThen);
    } else if (node instanceof JmesPath.Or or) {
      return or.operands().stream()
          .map(each -> truth(each, current))
          .reduce(Cel.FALSE, Cel::orElse);
    }
    return node instanceof JmesPath.Not not
        ? truth(not.operand(), current).not()
        : value(node, current).isTruthy();
  }

  private static Value compare(JmesPath.Relation relation, Value left, Value right) {
    Operands.note(left, right);
    if (relation == JmesPath.Relation.EQUAL || relation == JmesPath.Relation.NOT_EQUAL) {
      Cel equal = Operands.same(left, right);
      return Value.of(relation == JmesPath.Relation.EQUAL ? equal : equal.not(), Type.BOOLEAN);
    }
    String operator =
        switch (relation) {
          case LESS -> "<";
          case AT_MOST -> "<=";
          case GREATER -> ">";
          default -> ">=";
        };
    Cel areNumbers = isNumber(left).andThen(isNumber(right));
    return areNumbers.equals(Cel.FALSE)
        ? Value.NULL
        : Value.of(left.cel().compare(operator, right.cel()), Type.BOOLEAN).onlyIf(areNumbers);
  }

  private static Cel isNumber(Value value) {
    if (value.constant() != null) {
      return Cel.of(requireNonNull(value.constant()).isNumber());
    }
    return value.type().is(Type.Sort.INTEGER) || value.type().isMixed()
        ? value.isSet().andThen(Operands.isNumber(value))
        : Cel.FALSE;
  }
}
