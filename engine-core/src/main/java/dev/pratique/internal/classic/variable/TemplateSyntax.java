package dev.pratique.internal.classic.variable;

import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;

/**
 * The syntax tree of a text with {@code {{ }}} variables. {@link TextCompiler} makes of it the
 * template that runs. References such as {@code $(./../a)} are replaced before a text is parsed.
 */
public sealed interface TemplateSyntax {

  /**
   * Throws {@link AbortException} if variables nest beyond the limit, and {@link
   * EvaluationException} for a text that no template can hold.
   */
  static TemplateSyntax parse(String text, Limits limits) {
    return VariableScanner.scan(text, limits).asTemplate();
  }

  /** Returns its outermost variables, in order. */
  List<Variable> variables();

  /** A text without variables, in which <code>\{{</code> has become <code>{{</code>. */
  record Literal(String text) implements TemplateSyntax {
    @Override
    public List<Variable> variables() {
      return List.of();
    }
  }

  /**
   * One variable. As a whole template it gives a value of any type; anywhere else, text.
   *
   * @param isShallow whether it is written <code>{{- }}</code>, so that its value is not expanded
   */
  record Variable(QuerySyntax query, boolean isShallow) implements TemplateSyntax {
    @Override
    public List<Variable> variables() {
      return List.of(this);
    }

    /** Returns whether this is {@code {{@}}}: the resource's value at the place where it stands. */
    public boolean isCurrentPlace() {
      return query.pieces().equals(List.of("@"));
    }
  }

  /**
   * A text with variables in it. A value that is no text is written as JSON.
   *
   * @param pieces the text before, between and after the variables
   */
  record Concatenation(List<String> pieces, List<Variable> variables) implements TemplateSyntax {}
}
