package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * An expression in JMESPath Community, the dialect of assertion trees. It adds {@code $name},
 * {@code $}, {@code let}, arithmetic, slices of text and some functions, and a missing key is null.
 * Immutable.
 */
public final class CommunityExpression {
  private final JmesPath tree;
  private final ExpressionNode root;
  private final List<InvalidExpressionException> flaws;

  CommunityExpression(JmesPath tree, ExpressionNode root, List<InvalidExpressionException> flaws) {
    this.tree = tree;
    this.root = root;
    this.flaws = flaws;
  }

  public JmesPath tree() {
    return tree;
  }

  /** Returns the calls that fail whenever they are reached. */
  public List<InvalidExpressionException> flaws() {
    return flaws;
  }

  /** Searches a value. The names of the variables are given without their dollar sign. */
  public JsonNode search(JsonNode input, Bindings variables) {
    Search search = new Search(variables.environment(), List.of());
    search.setVariables(name -> name.isEmpty() ? input : variables.lookup(name));
    search.budget().spend(root.size);
    JsonNode result = root.value(input, search);
    if (search.mayRepeatValues()) {
      Values.checkSize(result, search.budget());
    }
    return result;
  }
}
