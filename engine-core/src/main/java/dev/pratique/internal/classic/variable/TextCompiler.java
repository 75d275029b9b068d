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

    void report(QuerySyntax expression, InvalidExpressionException problem, boolean isSyntax);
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

  Part text(TemplateSyntax text) {
    if (text instanceof TemplateSyntax.Literal literal) {
      return new Templates.Constant(TextNode.valueOf(literal.text()));
    }
    return text instanceof TemplateSyntax.Concatenation joined
        ? new Templates.Text(joined.pieces(), variables(joined.variables()))
        : new Templates.Whole(variable((TemplateSyntax.Variable) text));
  }

  SplicedQuery query(QuerySyntax expression) {
    return query(expression, variables(expression.variables()), findings);
  }

  List<Variable> variables(List<TemplateSyntax.Variable> written) {
    return written.stream().map(this::variable).toList();
  }

  private Variable variable(TemplateSyntax.Variable written) {
    Variable.Choice choice;
    if (written.isCurrentPlace()) {
      Variable.Choice inTarget = choice(path("target"));
      Variable.Choice inObject = choice(path(OBJECT));
      choice = scope -> (scope.lookup("target") != null ? inTarget : inObject).in(scope);
    } else {
      choice = choice(written.query());
    }
    return new Variable(choice, written.isShallow(), place, compiler);
  }

  private QuerySyntax path(String resource) {
    return QuerySyntax.of(place.below(resource));
  }

  private Variable.Choice choice(QuerySyntax expression) {
    List<Variable> nested = variables(expression.variables());
    SplicedQuery usual = query(expression, nested, findings);
    if (!expression.withHoles().contains(OBJECT)) {
      return scope -> usual;
    }
    Supplier<SplicedQuery> onDeletion =
        Suppliers.memoize(
            () -> query(expression.replace(OBJECT, OLD_OBJECT), nested, Findings.IGNORED));
    return scope -> scope.isDeletion() ? onDeletion.get() : usual;
  }

  private SplicedQuery query(QuerySyntax expression, List<Variable> nested, Findings findings) {
    return new SplicedQuery(
        expression,
        nested,
        compiler,
        error -> findings.report(expression, error, true),
        flaw -> findings.report(expression, flaw, false));
  }
}
