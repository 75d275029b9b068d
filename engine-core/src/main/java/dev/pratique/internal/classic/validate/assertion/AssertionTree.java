package dev.pratique.internal.classic.validate.assertion;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Violation;
import dev.pratique.internal.classic.jmespath.CommunityExpression;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Provenance;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An assertion tree of kyverno-json. It has the shape of the value that it checks. A key selects a
 * field, or works out a value with {@code (expression)}; {@code ~.key} checks every element, and
 * {@code key->name} makes the value {@code $name}. Immutable.
 */
public final class AssertionTree {
  /**
   * An assertion that does not hold.
   *
   * @param path the JSON Pointer in the checked value, as far as fields lead
   * @param location the keys of the tree that lead there
   * @param origin null unless an expression made the value at fault
   */
  public record Failure(String path, String location, String reason, @Nullable Origin origin)
      implements Violation {
    /** Returns Kyverno's message. */
    public String message() {
      return location + ": " + reason;
    }
  }

  /** Tells how a value came about, given the checked one. */
  public interface Origin {
    Derivation from(Derivation input, Provenance provenance);
  }

  private final Assertion root;

  private AssertionTree(Assertion root) {
    this.root = root;
  }

  /** As Kyverno accepts any tree, a broken expression is a warning, and an error once reached. */
  public static AssertionTree compile(Field tree, ExpressionCompiler expressions) {
    return new AssertionTree(assertion(tree, expressions));
  }

  /**
   * Returns all failures. Throws {@link EvaluationException} if an expression fails, or a value has
   * another type than the expected one.
   *
   * @param bindings what {@code $name} reads
   */
  public List<Failure> check(JsonNode value, Scope bindings) {
    List<Failure> failures = new ArrayList<>();
    root.check(value, Trail.TOP, bindings, failures);
    return failures;
  }

  private static Assertion assertion(Field node, ExpressionCompiler expressions) {
    JsonNode json = node.json();
    if (json.isObject()) {
      return new Assertion.OfMap(
          node.entries().stream().map(entry -> projection(entry, expressions)).toList());
    }
    if (json.isArray()) {
      return new Assertion.OfList(
          node.elements().stream().map(element -> assertion(element, expressions)).toList());
    }
    Notation notation = Notation.parse(node.text());
    if (!notation.isExpression()) {
      return new Assertion.OfValue((value, bindings) -> json);
    }
    return new Assertion.OfValue(
        notation.index() != null || !notation.binding().isEmpty()
            ? broken(node, "only a key can iterate or bind a name")
            : formula(node, notation.statement(), expressions));
  }

  private static Assertion.Projection projection(Field entry, ExpressionCompiler expressions) {
    Notation notation = Notation.parse(entry.key());
    return new Assertion.Projection(
        entry.key(),
        notation,
        notation.isExpression() ? formula(entry, notation.statement(), expressions) : null,
        assertion(entry, expressions));
  }

  private static Assertion.Formula formula(
      Field place, String text, ExpressionCompiler expressions) {
    try {
      CommunityExpression expression = expressions.compileCommunity(text);
      expression.flaws().forEach(flaw -> warn(place, flaw.getMessage()));
      return new Assertion.Written(expression);
    } catch (InvalidExpressionException e) {
      return broken(place, e.getMessage());
    }
  }

  private static Assertion.Formula broken(Field place, String problem) {
    warn(place, problem);
    return (value, bindings) -> {
      throw new EvaluationException(problem);
    };
  }

  private static void warn(Field place, String problem) {
    place.warning(
        Code.INVALID_EXPRESSION,
        "the assertion cannot be evaluated: " + problem,
        "write JMESPath between the parentheses");
  }
}
