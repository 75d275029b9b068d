package dev.pratique.cel.internal.policy.lint;

import dev.cel.common.ast.CelExpr;
import dev.pratique.cel.internal.language.Macros;
import dev.pratique.cel.internal.language.SyntaxTrees;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.schema.FieldType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Follows the types of a resource's fields through one expression. To CEL's checker {@code object}
 * is {@code dyn}, so a misspelt field is an error at run time at best; within {@code has} it is
 * just false. Whatever this class cannot follow is unknown, and draws no warning.
 */
final class ExpressionLint {
  private final WrittenExpression written;
  private final Map<String, ValueType> names;
  private final Set<String> testedKeys;
  private final Deque<Map.Entry<String, ValueType>> locals = new ArrayDeque<>();

  /**
   * @param names by qualified name, such as {@code variables.containers}
   * @param testedKeys the keys whose presence the policy tests somewhere
   */
  ExpressionLint(WrittenExpression written, Map<String, ValueType> names, Set<String> testedKeys) {
    this.written = written;
    this.names = names;
    this.testedKeys = testedKeys;
  }

  ValueType check(CelExpr expr) {
    return switch (expr.getKind()) {
      case IDENT ->
          local(expr.ident().name())
              .orElse(names.getOrDefault(expr.ident().name(), ValueType.UNKNOWN));
      case SELECT -> select(expr);
      case CALL -> call(expr);
      case COMPREHENSION -> loop(expr.comprehension());
      case LIST ->
          expr.list().elements().stream()
              .map(this::check)
              .reduce(ValueType::or)
              .orElse(ValueType.UNKNOWN)
              .optional(false)
              .inList();
      default -> {
        SyntaxTrees.children(expr).forEach(this::check);
        yield ValueType.UNKNOWN;
      }
    };
  }

  private Optional<ValueType> local(String name) {
    return locals.stream()
        .filter(each -> each.getKey().equals(name))
        .findFirst()
        .map(Map.Entry::getValue);
  }

  private ValueType select(CelExpr expr) {
    CelExpr.CelSelect select = expr.select();
    String qualified = SyntaxTrees.qualifiedName(expr);
    ValueType named =
        qualified == null || local(qualified.substring(0, qualified.indexOf('.'))).isPresent()
            ? null
            : names.get(qualified);
    ValueType type =
        named != null
            ? named
            : field(
                select.operand(),
                select.field(),
                select.testOnly() ? select.operand().id() : expr.id(),
                select.testOnly());
    return select.testOnly() ? ValueType.UNKNOWN : type;
  }

  private ValueType field(CelExpr operand, String name, long id, boolean isLenient) {
    ValueType owner = check(operand);
    String ownerName = nameOf(operand);
    if (owner.lists() > 0 || owner.inner().isScalar()) {
      written.warn(
          id,
          name,
          Code.WRONG_TYPE,
          ownerName + " is " + owner.describe() + ", and has no field `" + name + "`",
          owner.lists() > 0
              ? "test its elements, as in `all(x, x." + name + " ...)`"
              : "compare the value itself");
      return ValueType.UNKNOWN;
    }
    Optional<FieldType> type = owner.inner().field(name);
    if (type.isEmpty()) {
      written.warnOfUnknownField(id, name, owner.inner(), ownerName);
      return ValueType.UNKNOWN;
    }
    boolean isOptional = isLenient || owner.isOptional();
    if (owner.inner().isMap() && owner.isRequested() && !isOptional && !testedKeys.contains(name)) {
      written.warn(
          id,
          name,
          Code.SUSPICIOUS,
          "reading the key `" + name + "` of " + ownerName + " is an error if a resource lacks it",
          "test for it with `has()` or `in`, or write `[?'" + name + "'].orValue(...)`");
    }
    return ValueType.of(type.get(), owner.isRequested()).optional(isOptional);
  }

  private ValueType call(CelExpr expr) {
    CelExpr.CelCall call = expr.call();
    List<CelExpr> operands = SyntaxTrees.children(expr);
    String function = call.function();
    if (function.equals("_?._") || function.startsWith("_[")) {
      String key = SyntaxTrees.stringLiteral(operands.get(1));
      if (key != null) {
        return field(operands.get(0), key, expr.id(), function.contains("?"));
      }
    }
    List<ValueType> types = operands.stream().map(this::check).toList();
    return switch (function) {
      case "_[_]", "_[?_]" ->
          types.get(0).element().optional(function.contains("?") || types.get(0).isOptional());
      case "first", "last" -> types.get(0).element().optional(true);
      case "dyn", "slice", "distinct" -> types.get(0);
      // A default may supply the keys that the resource lacks.
      case "orValue" ->
          isEmptyLiteral(operands.get(1)) || types.get(0).is(FieldType::isScalar)
              ? types.get(0).optional(false)
              : types.get(0).or(types.get(1)).optional(false);
      case "value" -> types.get(0).optional(false);
      case "_?_:_" -> either(operands.subList(1, 3), types.subList(1, 3));
      case "_+_" -> types.get(0).lists() > 0 ? either(operands, types) : ValueType.UNKNOWN;
      default -> {
        if (operands.size() == 2) {
          Comparisons.check(
              written, expr, types.get(0), operands.get(0), types.get(1), operands.get(1));
          Comparisons.check(
              written, expr, types.get(1), operands.get(1), ValueType.UNKNOWN, operands.get(0));
        }
        yield ValueType.UNKNOWN;
      }
    };
  }

  private static ValueType either(List<CelExpr> operands, List<ValueType> types) {
    return IntStream.range(0, operands.size())
        .filter(i -> !isEmptyLiteral(operands.get(i)))
        .mapToObj(types::get)
        .reduce(ValueType::or)
        .orElse(ValueType.UNKNOWN);
  }

  private static boolean isEmptyLiteral(CelExpr expr) {
    return (expr.getKind() == CelExpr.ExprKind.Kind.LIST
            || expr.getKind() == CelExpr.ExprKind.Kind.MAP)
        && SyntaxTrees.children(expr).isEmpty();
  }

  private ValueType loop(CelExpr.CelComprehension loop) {
    if (loop.iterVar().equals(Macros.UNUSED)) {
      locals.push(Map.entry(loop.accuVar(), check(loop.accuInit())));
      ValueType result = check(loop.result());
      locals.pop();
      return result;
    }
    ValueType range = check(loop.iterRange());
    locals.push(
        Map.entry(
            loop.iterVar(),
            range.lists() > 0 && loop.iterVar2().isEmpty() ? range.element() : ValueType.UNKNOWN));
    locals.push(Map.entry(loop.iterVar2(), range.element()));
    CelExpr step = loop.loopStep();
    ValueType result = ValueType.UNKNOWN;
    if (loop.accuVar().equals(Macros.LIST)) {
      // The step is `list + [element]`, maybe under a condition.
      if (step.call().function().equals("_?_:_")) {
        check(step.call().args().get(0));
        step = step.call().args().get(1);
      }
      result = check(step.call().args().get(1));
    } else {
      check(step);
    }
    locals.pop();
    locals.pop();
    return result;
  }

  /** Returns how a message names a value: by its last field, if it has one. */
  static String nameOf(CelExpr expr) {
    String name = SyntaxTrees.qualifiedName(expr);
    if (name == null && expr.getKind() == CelExpr.ExprKind.Kind.SELECT) {
      name = expr.select().field();
    } else if (name == null
        && expr.getKind() == CelExpr.ExprKind.Kind.CALL
        && expr.call().function().startsWith("_")
        && expr.call().args().size() == 2) {
      name = SyntaxTrees.stringLiteral(expr.call().args().get(1));
    }
    return name == null || name.startsWith("@") ? "this value" : "`" + name + "`";
  }
}
