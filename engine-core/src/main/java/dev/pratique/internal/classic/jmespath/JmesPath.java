package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The syntax tree of a JMESPath expression. {@link NodeCompiler} makes of it the nodes that run.
 *
 * <p>In Kyverno's dialect a {@link Key} that its object lacks is not null but <em>unknown</em>. An
 * unknown passes through a {@link Path} and the last operand of an {@link And}, and is an error if
 * it reaches the top. Everywhere else it is read as null. A key of what is no object is null.
 */
public sealed interface JmesPath {

  /**
   * Parses Kyverno's dialect, in which each {@link Expression#HOLE} between quotes stands for a
   * nested variable. Throws {@link InvalidExpressionException} if the text is no expression.
   */
  static JmesPath parse(String text, Limits limits) {
    return new Parser(Lexer.tokens(text, false), limits, false).parse();
  }

  /** {@code @}, and whatever a projection leaves unsaid. */
  record Current() implements JmesPath {}

  /** {@code name} or {@code "name"}. */
  record Key(String name) implements JmesPath {}

  /** {@code "{{ name }}"}: a key whose name holds variables. */
  record ComputedKey(FilledText name) implements JmesPath {}

  /** {@code [1]}; a negative one counts from the end. */
  record Index(long index) implements JmesPath {}

  /**
   * {@code a.b[0]}: two or more steps, each applied to the result of the one before. A projection
   * that is a step holds the rest of the path, so {@code a.b[*].c} is {@code a}, then {@code
   * b[*].c}.
   */
  record Path(List<JmesPath> steps) implements JmesPath {}

  /** {@code 'text'} or {@code `json`}. */
  record Literal(JsonNode value) implements JmesPath {}

  /**
   * {@code 'a {{ b }}'}: a text with holes.
   *
   * @param pieces the text before, between and after the holes
   * @param firstHole how many holes the expression has before this text
   */
  record FilledText(List<String> pieces, int firstHole) implements JmesPath {}

  /** {@code `{{ b }}`}: a text with holes that is read as JSON once they are filled. */
  record FilledJson(FilledText text) implements JmesPath {}

  /** {@code source[*].each}. Like every projection, it leaves out the results that are null. */
  record ListProjection(JmesPath source, JmesPath each) implements JmesPath {}

  /** {@code source[start:stop:step].each}. */
  record SliceProjection(
      JmesPath source, @Nullable Long start, @Nullable Long stop, long step, JmesPath each)
      implements JmesPath {}

  /** {@code source.*.each}. It is null if the source fails. */
  record ValueProjection(JmesPath source, JmesPath each) implements JmesPath {}

  /** {@code source[].each}. It is null if the source fails. */
  record FlattenProjection(JmesPath source, JmesPath each) implements JmesPath {}

  /** {@code source[?condition].each}. It is null if the source fails. */
  record FilterProjection(JmesPath source, JmesPath condition, JmesPath each) implements JmesPath {}

  /** {@code [a, b]}; null if the current value is. */
  record SelectList(List<JmesPath> elements) implements JmesPath {}

  /** <code>{a: b}</code>; null if the current value is. */
  record SelectObject(List<Entry> entries) implements JmesPath {
    /** One field, whose key is a {@link Literal} or a {@link FilledText}. */
    public record Entry(JmesPath key, JmesPath value) {}
  }

  /** {@code a | b | c}. */
  record Pipe(List<JmesPath> stages) implements JmesPath {}

  /** {@code a || b || c}: the first operand that is truthy, or else the last. */
  record Or(List<JmesPath> operands) implements JmesPath {}

  /** {@code a && b && c}: the first operand that is not truthy, or else the last. */
  record And(List<JmesPath> operands) implements JmesPath {}

  /** {@code !operand}. */
  record Not(JmesPath operand) implements JmesPath {}

  /** {@code left == right} and its like. Ordering gives null unless both sides are numbers. */
  record Comparison(Relation relation, JmesPath left, JmesPath right) implements JmesPath {}

  /** The operator of a {@link Comparison}. */
  enum Relation {
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST
  }

  /**
   * {@code name(arguments)}. The function need not exist.
   *
   * @param offset where the name stands in the text
   */
  record FunctionCall(String name, List<JmesPath> arguments, int offset) implements JmesPath {}

  /** {@code &target}, as an argument of a function. */
  record Reference(JmesPath target) implements JmesPath {}

  /** {@code $name}, in assertion trees only. The empty name is the input. */
  record Variable(String name) implements JmesPath {}

  /** {@code let $name = value in body}, in assertion trees only. */
  record Let(List<String> names, List<JmesPath> values, JmesPath body) implements JmesPath {}

  /** {@code left + right} and its like, in assertion trees only. A sign has zero on its left. */
  record Arithmetic(String operator, JmesPath left, JmesPath right) implements JmesPath {}
}
