package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Suppliers;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.variable.Templates.Part;
import java.util.List;
import java.util.function.Supplier;

/** Compiles the variables in one text. */
final class TextCompiler {
  /** Receives what is wrong with an expression. */
  interface Findings {
    Findings IGNORED = (expression, problem, isSyntax) -> {};

    void report(Markup expression, InvalidExpressionException problem, boolean isSyntax);
  }

  private static final String OBJECT = "request.object";
  private static final String OLD_OBJECT = "request.oldObject";

  private final TemplateCompiler compiler;
  private final Place place;
  private final Findings findings;

  TextCompiler(TemplateCompiler compiler, Place place, Findings findings) {
    this.compiler = compiler;
    this.place = place;
    this.findings = findings;
  }

  Part text(Markup markup) {
    if (markup.isOneVariable()) {
      return new Templates.Whole(variable(markup.variables().get(0)));
    }
    List<String> pieces = unescaped(markup);
    return markup.variables().isEmpty()
        ? new Templates.Constant(TextNode.valueOf(pieces.get(0)))
        : new Templates.Text(pieces, variables(markup));
  }

  static List<String> unescaped(Markup markup) {
    return markup.withPieces(piece -> piece.replace("\\{{", "{{")).pieces();
  }

  SplicedQuery query(Markup expression) {
    return query(expression, variables(expression), findings);
  }

  List<Variable> variables(Markup markup) {
    return markup.variables().stream().map(this::variable).toList();
  }

  private Variable variable(Markup written) {
    Markup expression = written.withoutShallowMark();
    Variable.Choice choice;
    if (expression.pieces().equals(List.of("@"))) {
      Variable.Choice inTarget = choice(path("target"));
      Variable.Choice inObject = choice(path(OBJECT));
      choice = scope -> (scope.lookup("target") != null ? inTarget : inObject).in(scope);
    } else {
      choice = choice(expression);
    }
    return new Variable(choice, written.isShallow(), place, compiler);
  }

  private Markup path(String resource) {
    return new Markup(List.of(place.below(resource)), List.of());
  }

  private Variable.Choice choice(Markup expression) {
    List<Variable> nested = variables(expression);
    SplicedQuery usual = query(expression, nested, findings);
    if (!expression.withHoles().contains(OBJECT)) {
      return scope -> usual;
    }
    Supplier<SplicedQuery> onDeletion =
        Suppliers.memoize(
            () ->
                query(
                    expression.withPieces(piece -> piece.replace(OBJECT, OLD_OBJECT)),
                    nested,
                    Findings.IGNORED));
    return scope -> scope.isDeletion() ? onDeletion.get() : usual;
  }

  private SplicedQuery query(Markup expression, List<Variable> nested, Findings findings) {
    return new SplicedQuery(
        expression,
        nested,
        compiler,
        error -> findings.report(expression, error, true),
        flaw -> findings.report(expression, flaw, false));
  }
}
