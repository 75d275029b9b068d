package dev.pratique.internal.classic.variable;

import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.AuthoredText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Compiles {@code {{ }}} variables and {@code $( )} references. Thread-safe.
 *
 * <p>A value is inserted and never scanned again, unless it is {@link AuthoredText}. So nothing in
 * a resource can name a variable, and with it a data source.
 */
public final class TemplateCompiler {
  private static final int MOST_REMEMBERED = 1_000;
  private static final int LONGEST_REMEMBERED = 1_000;

  private final Limits limits;
  private final ExpressionCompiler expressions;
  private final Map<String, Expression> remembered = new ConcurrentHashMap<>();

  public TemplateCompiler(Settings settings) {
    this.limits = settings.limits();
    this.expressions = new ExpressionCompiler(settings);
  }

  public ExpressionCompiler expressions() {
    return expressions;
  }

  /** Compiles a value that is substituted by itself. A missing one renders as JSON null. */
  public Template compile(Field value) {
    return compile(value, value);
  }

  /**
   * Compiles a value that Kyverno substitutes as part of a larger one, such as a whole rule. The
   * paths in errors, references and {@code {{@}}} start at that document.
   */
  public Template compile(Field value, Field document) {
    return new TreeCompiler(this, document.json(), false)
        .compileWhole(value, Place.of(value, document));
  }

  /** Compiles a message: an invalid expression is a warning, and fails when it is rendered. */
  public Template compileLenient(Field value) {
    return new TreeCompiler(this, value.json(), true).compile(value, Place.TOP);
  }

  /** Compiles a {@code jmesPath} or {@code list} text. */
  public Query compileQuery(Field text) {
    TreeCompiler tree = new TreeCompiler(this, text.json(), false);
    return tree.textCompiler(text, Place.TOP).query(tree.scan(text.text().strip(), text));
  }

  /** Compiles a text whose values the caller escapes. References are not resolved. */
  public Interpolation compileInterpolation(Field text, Field document) {
    TreeCompiler tree = new TreeCompiler(this, document.json(), false);
    QuerySyntax found = tree.scan(text.text(), text);
    return new Interpolation(
        found.unescapedPieces(),
        tree.textCompiler(text, Place.of(text, document)).variables(found.variables()));
  }

  /** Returns the expression of each variable in a text, nested ones first. */
  public List<String> variablesIn(String text) {
    List<String> found = new ArrayList<>();
    try {
      collect(TemplateSyntax.parse(text, limits).variables(), found);
    } catch (EvaluationException | AbortException e) {
      // Compiling the text reports this.
      return List.of();
    }
    return found;
  }

  private static void collect(List<TemplateSyntax.Variable> variables, List<String> found) {
    for (TemplateSyntax.Variable variable : variables) {
      collect(variable.query().variables(), found);
      found.add(variable.query().source());
    }
  }

  /**
   * Throws {@code EvaluationException} if a reference in a text leads to no text of the document.
   */
  public void checkReferences(Field text, Field document) {
    if (text.text().contains("$(")) {
      RelativeReferences.resolve(text.text(), Place.of(text, document), document.json(), limits);
    }
  }

  public Limits limits() {
    return limits;
  }

  /** Compiles authored text that was the value of a variable. */
  Templates.Part compileValue(String text, Place place) {
    return new TextCompiler(this, place, TextCompiler.Findings.IGNORED)
        .text(TemplateSyntax.parse(text, limits));
  }

  /** Compiles an expression whose text is only known during evaluation. */
  Expression compileLate(String text) {
    try {
      return expressions.compile(text);
    } catch (InvalidExpressionException e) {
      throw e.duringEvaluation();
    }
  }

  /** Does what {@link #compileLate} does, for a text that tends to recur. */
  Expression compileAgain(String text) {
    if (text.length() > LONGEST_REMEMBERED) {
      return compileLate(text);
    }
    if (remembered.size() >= MOST_REMEMBERED) {
      remembered.clear();
    }
    return remembered.computeIfAbsent(text, this::compileLate);
  }
}
