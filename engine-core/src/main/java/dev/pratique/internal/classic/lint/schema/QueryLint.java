package dev.pratique.internal.classic.lint.schema;

import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Works out the types in the JMESPath of one text, and warns of keys that cannot be there and of
 * comparisons that are always null. Whatever it cannot follow has an unknown type, and passes.
 */
final class QueryLint {
  /** Stands for the variables, which a host or a test can add to, and so are not a closed type. */
  private static final FieldType VARIABLES = FieldType.structOf(Map.of());

  private final Field field;
  private final Map<String, FieldType> variables;
  private final Limits limits;

  QueryLint(Field field, Map<String, FieldType> variables, Limits limits) {
    this.field = field;
    this.variables = variables;
    this.limits = limits;
  }

  /** Checks the field as a text with variables, and returns the type of its value. */
  FieldType checkTemplate() {
    try {
      TemplateSyntax syntax = TemplateSyntax.parse(field.text(), limits);
      TextLint.checkVariables(field, syntax);
      if (syntax instanceof TemplateSyntax.Variable whole) {
        return check(whole.query());
      }
      syntax.variables().forEach(variable -> check(variable.query()));
    } catch (EvaluationException | AbortException e) {
      // Compiling has reported what is malformed.
    }
    return FieldType.UNKNOWN;
  }

  /** Checks the field as one expression, and returns the type of its value. */
  FieldType checkQuery() {
    try {
      return check(QuerySyntax.parse(field.text(), limits));
    } catch (EvaluationException | AbortException e) {
      return FieldType.UNKNOWN;
    }
  }

  private FieldType check(QuerySyntax query) {
    query.variables().forEach(inner -> check(inner.query()));
    FieldType type = query.tree(limits).map(tree -> typeOf(tree, VARIABLES)).orElse(VARIABLES);
    return type == VARIABLES ? FieldType.UNKNOWN : type;
  }

  private FieldType typeOf(JmesPath node, FieldType current) {
    if (node instanceof JmesPath.Current) {
      return current;
    } else if (node instanceof JmesPath.Key key) {
      return typeOfKey(key.name(), current);
    } else if (node instanceof JmesPath.ComputedKey) {
      return current.mapValue();
    } else if (node instanceof JmesPath.Index) {
      return elementOf(current);
    } else if (node instanceof JmesPath.Path path) {
      return inTurn(path.steps(), current);
    } else if (node instanceof JmesPath.Pipe pipe) {
      return inTurn(pipe.stages(), current);
    } else if (node instanceof JmesPath.SelectList list) {
      return FieldType.listOf(anyOf(list.elements(), current));
    } else if (node instanceof JmesPath.Or or) {
      // A default such as `[]` is no reason to know nothing of the elements.
      return anyOf(or.operands().stream().filter(it -> !isEmptyDefault(it)).toList(), current);
    } else if (node instanceof JmesPath.Comparison comparison) {
      checkComparison(comparison, current);
      return FieldType.UNKNOWN;
    }
    anyOf(operandsOf(node), current);
    return typeOfProjection(node, current);
  }

  private static List<JmesPath> operandsOf(JmesPath node) {
    if (node instanceof JmesPath.And and) {
      return and.operands();
    } else if (node instanceof JmesPath.Not not) {
      return List.of(not.operand());
    } else if (node instanceof JmesPath.SelectObject object) {
      return object.entries().stream().map(JmesPath.SelectObject.Entry::value).toList();
    }
    return node instanceof JmesPath.FunctionCall call ? call.arguments() : List.of();
  }

  private FieldType typeOfProjection(JmesPath node, FieldType current) {
    if (node instanceof JmesPath.ListProjection list) {
      return project(elementOf(typeOf(list.source(), current)), list.each());
    } else if (node instanceof JmesPath.SliceProjection slice) {
      return project(elementOf(typeOf(slice.source(), current)), slice.each());
    } else if (node instanceof JmesPath.ValueProjection values) {
      return project(typeOf(values.source(), current).mapValue(), values.each());
    } else if (node instanceof JmesPath.FlattenProjection flat) {
      FieldType element = elementOf(typeOf(flat.source(), current));
      return project(element.element().isPresent() ? flattened(element) : element, flat.each());
    } else if (node instanceof JmesPath.FilterProjection filter) {
      FieldType element = elementOf(typeOf(filter.source(), current));
      typeOf(filter.condition(), element);
      return project(element, filter.each());
    }
    return FieldType.UNKNOWN;
  }

  private static FieldType flattened(FieldType element) {
    return element.isList() ? elementOf(element) : FieldType.UNKNOWN;
  }

  private FieldType project(FieldType element, JmesPath each) {
    return FieldType.listOf(typeOf(each, element));
  }

  private static FieldType elementOf(FieldType list) {
    return list.element().orElse(FieldType.UNKNOWN);
  }

  private static boolean isEmptyDefault(JmesPath node) {
    return node instanceof JmesPath.Literal literal
        && (literal.value().isValueNode() || literal.value().isEmpty());
  }

  private FieldType inTurn(List<JmesPath> steps, FieldType start) {
    FieldType type = start;
    for (JmesPath step : steps) {
      type = typeOf(step, type);
    }
    return type;
  }

  private FieldType anyOf(List<JmesPath> nodes, FieldType current) {
    return FieldType.anyOf(
        nodes.stream()
            .map(node -> typeOf(node, current))
            .map(type -> type == VARIABLES ? FieldType.UNKNOWN : type)
            .toList());
  }

  private FieldType typeOfKey(String name, FieldType owner) {
    if (owner == VARIABLES) {
      return variables.getOrDefault(name, FieldType.UNKNOWN);
    }
    Optional<FieldType> type = owner.field(name);
    if (type.isEmpty()) {
      warn(
          name,
          Code.UNKNOWN_FIELD,
          "there is never a field `" + name + "` here",
          help(name, owner));
    }
    return type.orElse(FieldType.UNKNOWN);
  }

  private static String help(String name, FieldType owner) {
    if (owner.isList()) {
      return "this is a list: write `[]."
          + name
          + "` for every entry, or `[0]."
          + name
          + "` for the first";
    }
    Optional<List<String>> below = owner.pathToOwnerOf(name);
    if (below.isPresent() && Spelling.nearest(name, owner.fieldNames()).isEmpty()) {
      return "it lies below `" + String.join(".", below.get()) + "`";
    }
    return owner.isScalar()
        ? "this is " + owner.describe() + ": put a key that holds dots in double quotes"
        : owner.helpForUnknown(name);
  }

  private void checkComparison(JmesPath.Comparison comparison, FieldType current) {
    FieldType left = typeOf(comparison.left(), current);
    if (comparison.right() instanceof JmesPath.Key key && lacks(current, key.name())) {
      boolean isJson = List.of("true", "false", "null").contains(key.name());
      // A missing key reads as null, so comparing with `null` does what it seems to.
      if (!key.name().equals("null")) {
        warn(
            key.name(),
            Code.SUSPICIOUS,
            "`" + key.name() + "` is read as the name of a field, and so is null",
            isJson ? "put it in backticks" : "write a text as `'" + key.name() + "'`");
      }
      return;
    }
    FieldType right = typeOf(comparison.right(), current);
    boolean orders =
        comparison.relation() != JmesPath.Relation.EQUAL
            && comparison.relation() != JmesPath.Relation.NOT_EQUAL;
    String literal =
        comparison.right() instanceof JmesPath.Literal it ? it.value().textValue() : null;
    if (orders && (literal != null || left.isText() || left.isQuantity() || right.isText())) {
      warn(
          literal == null ? "" : literal,
          Code.SUSPICIOUS,
          "JMESPath orders only numbers, so this comparison of texts is always null",
          "put a number in backticks; compare quantities with the operator `GreaterThan` or `LessThan`");
    } else if (literal != null && (left.isBoolean() || left.isNumber())) {
      warn(
          literal,
          Code.WRONG_TYPE,
          left.describe() + " never equals the text `'" + literal + "'`",
          "put the value in backticks");
    } else if (literal != null) {
      TextLint.checkChoice(field, offsetOf(literal), literal, left);
    }
  }

  private boolean lacks(FieldType owner, String name) {
    return owner == VARIABLES ? !variables.containsKey(name) : owner.field(name).isEmpty();
  }

  private void warn(String word, Code code, String message, String help) {
    field.warningAt(offsetOf(word), code, message, help);
  }

  /** The syntax tree has no offsets, so this finds where the word first stands by itself. */
  private int offsetOf(String word) {
    String text = field.text();
    for (int at = text.indexOf(word); at >= 0 && !word.isEmpty(); at = text.indexOf(word, at + 1)) {
      if (!isLetterAt(text, at - 1) && !isLetterAt(text, at + word.length())) {
        return at;
      }
    }
    return 0;
  }

  private static boolean isLetterAt(String text, int index) {
    return index >= 0 && index < text.length() && Character.isLetterOrDigit(text.charAt(index));
  }
}
