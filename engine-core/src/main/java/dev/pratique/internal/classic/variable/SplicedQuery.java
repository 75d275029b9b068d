package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An expression and the variables nested in it. It is parsed once unless one stands unquoted. */
final class SplicedQuery implements Query {
  private record Bound(Expression expression, List<String> holes) {}

  private final QuerySyntax syntax;
  private final List<Variable> variables;
  private final BitSet unquoted;
  private final TemplateCompiler compiler;
  private final @Nullable Expression compiled;

  SplicedQuery(
      QuerySyntax syntax,
      List<Variable> variables,
      TemplateCompiler compiler,
      Consumer<InvalidExpressionException> errors,
      Consumer<InvalidExpressionException> flaws) {
    this.syntax = syntax;
    this.variables = variables;
    this.unquoted = Splices.unquoted(syntax);
    this.compiler = compiler;
    Expression expression = null;
    try {
      expression = syntax.tree(compiler.limits()).map(compiler.expressions()::compile).orElse(null);
    } catch (InvalidExpressionException e) {
      errors.accept(e);
    }
    if (expression != null) {
      expression.flaws().forEach(flaws);
    }
    this.compiled = expression;
  }

  @Override
  public JsonNode search(Scope scope) {
    return search(scope, 0);
  }

  JsonNode search(Scope scope, int depth) {
    if (compiled != null && variables.isEmpty()) {
      return compiled.search(scope);
    }
    Bound bound = bind(scope, depth);
    return bound.expression.search(scope, bound.holes);
  }

  @Override
  public JsonNode search(JsonNode input, Scope scope) {
    Bound bound = bind(scope, 0);
    return bound.expression.search(input, scope.environment(), bound.holes);
  }

  @Override
  public @Nullable JsonNode find(Scope scope) {
    if (compiled != null && variables.isEmpty()) {
      return compiled.find(scope, List.of());
    }
    Bound bound = bind(scope, 0);
    return bound.expression.find(scope, bound.holes);
  }

  @Override
  public @Nullable JsonNode findElements(Scope scope) {
    if (compiled != null && variables.isEmpty()) {
      return compiled.findElements(scope, List.of());
    }
    Bound bound = bind(scope, 0);
    return bound.expression.findElements(scope, bound.holes);
  }

  @Override
  public String source() {
    return syntax.source();
  }

  @Override
  public String source(Scope scope) {
    return syntax.with(variables.stream().map(variable -> variable.text(scope, 0)).toList());
  }

  private Bound bind(Scope scope, int depth) {
    List<String> holes = new ArrayList<>(variables.size());
    if (compiled != null) {
      for (Variable variable : variables) {
        holes.add(variable.text(scope, depth));
      }
      return new Bound(compiled, holes);
    }
    List<String> splices = new ArrayList<>(variables.size());
    int refused = -1;
    for (int i = 0; i < variables.size(); i++) {
      Variable variable = variables.get(i);
      JsonNode value = variable.lookUp(scope, depth);
      JsonNode expanded = variable.expand(value, scope, depth);
      String text = Variable.asText(expanded, scope);
      if (!unquoted.get(i)) {
        holes.add(text);
        splices.add(String.valueOf(Expression.HOLE));
      } else {
        refused = Splices.isHarmless(expanded, text, syntax.pieces().get(i)) ? refused : i;
        splices.add(text);
      }
    }
    String text = syntax.with(splices);
    scope.environment().budget().spend(text.length());
    if (refused < 0) {
      return new Bound(compiler.compileAgain(text), holes);
    }
    // Where the result is no expression anyway, that is the error which Kyverno gives.
    compiler.compileLate(text);
    throw new EvaluationException(
        "the value of {{"
            + syntax.variables().get(refused).query().source()
            + "}} does not come from the policy, so it cannot be read as an expression; put it in quotes");
  }
}
