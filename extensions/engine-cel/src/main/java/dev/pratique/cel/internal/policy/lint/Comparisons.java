package dev.pratique.cel.internal.policy.lint;

import dev.cel.common.ast.CelExpr;
import dev.pratique.cel.internal.language.SyntaxTrees;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.document.schema.FieldType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds comparisons of a field that cannot mean what they seem to. */
final class Comparisons {
  private static final Set<String> ORDER = Set.of("_<_", "_<=_", "_>_", "_>=_");
  private static final Set<String> EQUALITY = Set.of("_==_", "_!=_");

  private Comparisons() {}

  /** Checks a call of two operands, if it is a comparison, from the side of one of them. */
  static void check(
      WrittenExpression written,
      CelExpr call,
      ValueType type,
      CelExpr operand,
      ValueType otherType,
      CelExpr other) {
    String function = call.call().function();
    if (!(ORDER.contains(function) || EQUALITY.contains(function)) || type.isOptional()) {
      return;
    }
    String operator = function.replace("_", "");
    String name = ExpressionLint.nameOf(operand);
    String literal = describeLiteral(other);
    String text = SyntaxTrees.stringLiteral(other);
    if (type.is(FieldType::isQuantity)) {
      if (ORDER.contains(function) && (literal != null || otherType.is(FieldType::isQuantity))) {
        written.warn(
            call.id(),
            operator,
            Code.SUSPICIOUS,
            name
                + " is a quantity written as text, which `"
                + operator
                + (literal == null || text != null
                    ? "` orders by its characters, so `10Gi` is less than `2Gi`"
                    : "` cannot compare with " + literal),
            "write `quantity(a).compareTo(quantity(b)) " + operator + " 0`");
      }
    } else if (literal != null
        && (type.is(FieldType::isText)
            || type.is(FieldType::isBoolean)
            || type.is(FieldType::isNumber))
        && !literal.equals(type.describe())) {
      written.warn(
          call.id(),
          operator,
          Code.WRONG_TYPE,
          name + " is " + type.describe() + ", but is compared with " + literal,
          type.is(FieldType::isText)
              ? "put the value in quotes, or convert the field, as with `int()`"
              : "write " + type.describe() + ", without quotes");
    } else if (text != null
        && !text.isEmpty()
        && EQUALITY.contains(function)
        && type.is(field -> !field.choices().isEmpty() && !field.choices().contains(text))) {
      written.warn(
          other.id(),
          text,
          Code.INVALID_VALUE,
          name + " is never `" + text + "`",
          Spelling.help(text, type.inner().choices()));
    }
  }

  private static @Nullable String describeLiteral(CelExpr expr) {
    if (expr.getKind() != CelExpr.ExprKind.Kind.CONSTANT) {
      return null;
    }
    return switch (expr.constant().getKind()) {
      case STRING_VALUE -> "a text";
      case BOOLEAN_VALUE -> "a boolean";
      case INT64_VALUE, UINT64_VALUE, DOUBLE_VALUE -> "a number";
      default -> null;
    };
  }
}
