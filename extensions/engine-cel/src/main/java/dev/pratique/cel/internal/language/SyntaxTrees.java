package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableList;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks over parsed expressions. */
public final class SyntaxTrees {
  /** How many leaves the type of one value may have. */
  private static final int WIDEST_TYPE = 4096;

  private SyntaxTrees() {}

  public static List<CelExpr> children(CelExpr expr) {
    List<CelExpr> children = new ArrayList<>();
    switch (expr.getKind()) {
      case SELECT -> children.add(expr.select().operand());
      case LIST -> children.addAll(expr.list().elements());
      case CALL -> {
        if (expr.call().target().isPresent()) {
          children.add(expr.call().target().get());
        }
        children.addAll(expr.call().args());
      }
      case STRUCT -> {
        for (CelExpr.CelStruct.Entry entry : expr.struct().entries()) {
          children.add(entry.value());
        }
      }
      case MAP -> {
        for (CelExpr.CelMap.Entry entry : expr.map().entries()) {
          Collections.addAll(children, entry.key(), entry.value());
        }
      }
      case COMPREHENSION -> {
        CelExpr.CelComprehension loop = expr.comprehension();
        Collections.addAll(
            children, loop.iterRange(), loop.accuInit(), loop.loopStep(), loop.result());
      }
      default -> {}
    }
    return children;
  }

  /** Returns the text of a string literal; null for any other expression. */
  public static @Nullable String stringLiteral(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.CONSTANT
            && expr.constant().getKind() == CelConstant.Kind.STRING_VALUE
        ? expr.constant().stringValue()
        : null;
  }

  /** Returns a copy in which each of the {@link #children} is replaced. */
  static CelExpr mapChildren(CelExpr expr, UnaryOperator<CelExpr> change) {
    long id = expr.id();
    return switch (expr.getKind()) {
      case SELECT ->
          CelExpr.ofSelect(
              id,
              change.apply(expr.select().operand()),
              expr.select().field(),
              expr.select().testOnly());
      case LIST ->
          CelExpr.ofList(id, map(expr.list().elements(), change), expr.list().optionalIndices());
      case CALL ->
          CelExpr.ofCall(
              id,
              expr.call().target().map(change),
              expr.call().function(),
              map(expr.call().args(), change));
      case STRUCT ->
          CelExpr.ofStruct(
              id,
              expr.struct().messageName(),
              map(
                  expr.struct().entries(),
                  entry -> entry.toBuilder().setValue(change.apply(entry.value())).build()));
      case MAP ->
          CelExpr.ofMap(
              id,
              map(
                  expr.map().entries(),
                  entry ->
                      entry.toBuilder()
                          .setKey(change.apply(entry.key()))
                          .setValue(change.apply(entry.value()))
                          .build()));
      case COMPREHENSION -> {
        CelExpr.CelComprehension loop = expr.comprehension();
        yield expr.toBuilder()
            .setComprehension(
                loop.toBuilder()
                    .setIterRange(change.apply(loop.iterRange()))
                    .setAccuInit(change.apply(loop.accuInit()))
                    .setLoopStep(change.apply(loop.loopStep()))
                    .setResult(change.apply(loop.result()))
                    .build())
            .build();
      }
      default -> expr;
    };
  }

  private static <T> ImmutableList<T> map(List<T> items, UnaryOperator<T> change) {
    return items.stream().map(change).collect(ImmutableList.toImmutableList());
  }

  /** Returns {@code a.b.c} for an expression of just that form, or null. */
  public static @Nullable String qualifiedName(CelExpr expr) {
    if (expr.getKind() == CelExpr.ExprKind.Kind.IDENT) {
      String name = expr.ident().name();
      return name.startsWith(".") ? name.substring(1) : name;
    }
    String operand =
        expr.getKind() == CelExpr.ExprKind.Kind.SELECT
            ? qualifiedName(expr.select().operand())
            : null;
    return operand == null ? null : operand.concat(".").concat(expr.select().field());
  }

  /**
   * Returns whether the checker could be kept busy without end. {@code {x: x}} has a type twice as
   * large as that of {@code x}, so a few dozen nested bindings make one that fits no memory.
   */
  static boolean mayHaveHugeType(CelExpr expr) {
    return width(expr, 1) > WIDEST_TYPE;
  }

  /** Returns a bound on the leaves of any type within, given one on those of the names in scope. */
  private static int width(CelExpr expr, int ofNames) {
    List<CelExpr> children = children(expr);
    CelExpr.ExprKind.Kind kind = expr.getKind();
    int width = kind == CelExpr.ExprKind.Kind.IDENT ? ofNames : 1;
    int inScope = ofNames;
    int previous = 0;
    for (int i = 0; i < children.size(); i++) {
      int child = width(children.get(i), inScope);
      boolean valueOfKey =
          kind == CelExpr.ExprKind.Kind.MAP ? i % 2 == 1 : i == 2 && isMapInsert(expr);
      width = Math.max(width, valueOfKey ? previous + child : child);
      inScope = kind == CelExpr.ExprKind.Kind.COMPREHENSION ? Math.max(inScope, width) : inScope;
      previous = child;
    }
    return Math.min(width, WIDEST_TYPE + 1);
  }

  private static boolean isMapInsert(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.CALL
        && expr.call().function().equals(Macros.MAP_INSERT);
  }
}
