package dev.pratique.internal.classic.variable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The text of a JMESPath expression, which may hold variables of its own: the inside of a {@code {{
 * }}}, a {@code jmesPath} or a {@code list}.
 *
 * @param pieces the text before, between and after the variables
 */
public record QuerySyntax(List<String> pieces, List<TemplateSyntax.Variable> variables) {

  /**
   * Throws {@link AbortException} if variables nest beyond the limit, and {@link
   * EvaluationException} for a text that no template can hold.
   */
  public static QuerySyntax parse(String text, Limits limits) {
    return VariableScanner.scan(text.strip(), limits);
  }

  static QuerySyntax of(String text) {
    return new QuerySyntax(List.of(text), List.of());
  }

  /**
   * Returns the syntax tree, whose hole number {@code i} is variable {@code i}. There is none if a
   * variable stands outside quotes, since its value then decides what the expression is. Throws
   * {@link InvalidExpressionException} if the text is no expression.
   */
  public Optional<JmesPath> tree(Limits limits) {
    return Splices.unquoted(this).isEmpty()
        ? Optional.of(JmesPath.parse(withHoles(), limits))
        : Optional.empty();
  }

  /**
   * Returns the expression with the values of the variables outside quotes, where they may stand.
   */
  public QuerySyntax spliced(Function<TemplateSyntax.Variable, JsonNode> values, Scope scope) {
    BitSet unquoted = Splices.unquoted(this);
    List<String> joined = new ArrayList<>(List.of(pieces.get(0)));
    List<TemplateSyntax.Variable> left = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      JsonNode value = values.apply(variables.get(i));
      String text = unquoted.get(i) ? asText(value, scope) : null;
      if (text != null && Splices.isHarmless(value, text, pieces.get(i))) {
        joined.add(joined.remove(joined.size() - 1) + text + pieces.get(i + 1));
      } else {
        left.add(variables.get(i));
        joined.add(pieces.get(i + 1));
      }
    }
    return new QuerySyntax(joined, left);
  }

  /** Returns what the value of a variable is within an expression. */
  public static String asText(JsonNode value, Scope scope) {
    return Variable.asText(value, scope);
  }

  /** Returns the text as written, but for spaces inside braces. */
  public String source() {
    return with(
        variables.stream()
            .map(inner -> (inner.isShallow() ? "{{- " : "{{") + inner.query().source() + "}}")
            .toList());
  }

  /** Returns the text with the given values in place of the variables. */
  String with(List<String> values) {
    StringBuilder text = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      text.append(values.get(i)).append(pieces.get(i + 1));
    }
    return text.toString();
  }

  String withHoles() {
    return String.join(String.valueOf(Expression.HOLE), pieces);
  }

  QuerySyntax replace(String old, String replacement) {
    return new QuerySyntax(
        pieces.stream().map(piece -> piece.replace(old, replacement)).toList(), variables);
  }

  /** Reads the same pieces and variables as an ordinary text. */
  TemplateSyntax asTemplate() {
    if (variables.size() == 1 && pieces.get(0).isEmpty() && pieces.get(1).isEmpty()) {
      return variables.get(0);
    }
    return variables.isEmpty()
        ? new TemplateSyntax.Literal(unescapedPieces().get(0))
        : new TemplateSyntax.Concatenation(unescapedPieces(), variables);
  }

  List<String> unescapedPieces() {
    return replace("\\{{", "{{").pieces;
  }
}
