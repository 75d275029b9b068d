package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableList;
import com.google.common.math.IntMath;
import dev.cel.common.ast.CelExpr;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes a chain of hundreds of {@code +} fit for the checker. The parser builds it as a tree that
 * is as deep as the chain is long, and the checker recurses. So each chain is regrouped into a
 * balanced tree, which has the same type. Addition is not associative for doubles or where it
 * overflows, so the planner gets the terms back in their order from {@link #termsOf}.
 */
final class LongSums {
  private static final String ADD = "_+_";

  private final int deepest;

  /** The ids of the regrouped additions that lie within their chain, not at its top. */
  private final Set<Long> inner = new HashSet<>();

  private boolean isTooDeep;

  LongSums(int deepest) {
    this.deepest = deepest;
  }

  Set<Long> regrouped() {
    return inner;
  }

  /** Returns whether the tree nests too deeply even when a chain counts as one level. */
  boolean isTooDeep() {
    return isTooDeep;
  }

  static boolean isSum(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.CALL && expr.call().function().equals(ADD);
  }

  /** Returns the terms of a chain, whether it was regrouped or not. */
  static List<CelExpr> termsOf(CelExpr sum, Set<Long> regrouped) {
    List<CelExpr> terms = new ArrayList<>();
    addTerms(sum, regrouped, terms);
    return terms;
  }

  private static void addTerms(CelExpr sum, Set<Long> regrouped, List<CelExpr> terms) {
    for (CelExpr operand : sum.call().args()) {
      if (isSum(operand) && (terms.isEmpty() || regrouped.contains(operand.id()))) {
        addTerms(operand, regrouped, terms);
      } else {
        terms.add(operand);
      }
    }
  }

  CelExpr regroup(CelExpr expr, int depth) {
    if (depth > deepest) {
      isTooDeep = true;
      return expr;
    }
    if (!isSum(expr)) {
      return SyntaxTrees.mapChildren(expr, child -> regroup(child, depth + 1));
    }
    List<CelExpr> sums = new ArrayList<>();
    for (CelExpr left = expr; isSum(left); left = left.call().args().get(0)) {
      sums.add(left);
    }
    Collections.reverse(sums);
    int termDepth = depth + IntMath.log2(sums.size() + 1, RoundingMode.CEILING);
    List<CelExpr> terms = new ArrayList<>();
    terms.add(regroup(sums.get(0).call().args().get(0), termDepth));
    for (CelExpr sum : sums) {
      terms.add(regroup(sum.call().args().get(1), termDepth));
    }
    CelExpr top = balance(terms, sums, 0, terms.size());
    inner.remove(top.id());
    return top;
  }

  /** Each new addition keeps the id, and so the position, of the {@code +} between its halves. */
  private CelExpr balance(List<CelExpr> terms, List<CelExpr> sums, int from, int to) {
    if (to - from == 1) {
      return terms.get(from);
    }
    int middle = (from + to) / 2;
    long id = sums.get(middle - 1).id();
    inner.add(id);
    return CelExpr.ofCall(
        id,
        ADD,
        ImmutableList.of(balance(terms, sums, from, middle), balance(terms, sums, middle, to)));
  }
}
