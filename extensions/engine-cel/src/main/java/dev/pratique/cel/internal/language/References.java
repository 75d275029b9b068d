package dev.pratique.cel.internal.language;

import com.google.common.collect.ImmutableList;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** Finds the names that an expression takes from its environment. */
public final class References {
  /**
   * A use of a name that no macro or {@code cel.bind} introduced.
   *
   * @param offset the index of the {@code char} at which the name starts
   * @param path the name, the plain fields after it, and the method that is called on them, if any
   */
  public record Reference(int offset, List<String> path) {}

  private final String source;
  private final Map<Long, Integer> positions;
  private final Deque<String> bound = new ArrayDeque<>();
  private final List<Reference> found = new ArrayList<>();

  private References(String source, Map<Long, Integer> positions) {
    this.source = source;
    this.positions = positions;
  }

  /** Returns the references in the order of the text; none if the text does not parse. */
  public static List<Reference> free(String source) {
    try {
      CelAbstractSyntaxTree tree = ParsedExpression.parse(source).tree();
      References references = new References(source, tree.getSource().getPositionsMap());
      references.visit(tree.getExpr(), List.of());
      return references.found.stream().sorted(Comparator.comparingInt(Reference::offset)).toList();
    } catch (CelValidationException e) {
      return List.of();
    }
  }

  private void visit(CelExpr expr, List<String> after) {
    switch (expr.getKind()) {
      case IDENT -> note(expr, after);
      case SELECT -> visit(expr.select().operand(), prepend(expr.select().field(), after));
      case CALL -> {
        expr.call().target().ifPresent(target -> visit(target, List.of(expr.call().function())));
        expr.call().args().forEach(argument -> visit(argument, List.of()));
      }
      case COMPREHENSION -> {
        CelExpr.CelComprehension loop = expr.comprehension();
        visit(loop.iterRange(), List.of());
        visit(loop.accuInit(), List.of());
        bound.push(loop.accuVar());
        visit(loop.result(), List.of());
        bound.push(loop.iterVar());
        bound.push(loop.iterVar2());
        visit(loop.loopStep(), List.of());
        bound.pop();
        bound.pop();
        bound.pop();
      }
      default -> SyntaxTrees.children(expr).forEach(child -> visit(child, List.of()));
    }
  }

  private void note(CelExpr identifier, List<String> after) {
    String written = identifier.ident().name();
    if (!bound.contains(written)) {
      String name = written.startsWith(".") ? written.substring(1) : written;
      int start = source.offsetByCodePoints(0, positions.getOrDefault(identifier.id(), 0));
      found.add(new Reference(source.indexOf(name, start), prepend(name, after)));
    }
  }

  private static List<String> prepend(String first, List<String> rest) {
    return ImmutableList.<String>builder().add(first).addAll(rest).build();
  }
}
