package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of an expression. */
final class Search {
  // Stands for the bindings, so that a path reads one name and leaves the others unloaded.
  private static final JsonNode TOP = new ObjectNode(JsonNodeFactory.instance, Map.of());

  private final @Nullable Bindings bindings;
  private final Environment environment;
  private final Budget budget;
  private final List<String> holes;
  private String unknownKey = "";
  private boolean mayRepeatValues;
  private boolean insistsOnEveryElement;
  private int unfinishedElements;
  private CommunityNodes.Variables variables = CommunityNodes.Variables.NONE;
  private @Nullable JsonNode @Nullable [] filled;

  Search(Bindings bindings, List<String> holes) {
    this.bindings = bindings;
    this.environment = bindings.environment();
    this.budget = environment.budget();
    this.holes = holes;
  }

  Search(Environment environment, List<String> holes) {
    this.bindings = null;
    this.environment = environment;
    this.budget = environment.budget();
    this.holes = holes;
  }

  Environment environment() {
    return environment;
  }

  Budget budget() {
    return budget;
  }

  CommunityNodes.Variables variables() {
    return variables;
  }

  void setVariables(CommunityNodes.Variables inSight) {
    variables = inSight;
  }

  JsonNode top() {
    return TOP;
  }

  String hole(int index) {
    return index < holes.size() ? holes.get(index) : String.valueOf(Expression.HOLE);
  }

  /** Returns the value of a literal with holes, which a filter asks for again and again. */
  JsonNode once(int firstHole, Supplier<JsonNode> value) {
    if (firstHole >= holes.size()) {
      return value.get();
    }
    if (filled == null) {
      filled = new JsonNode[holes.size()];
    }
    JsonNode known = filled[firstHole];
    if (known == null) {
      known = value.get();
      filled[firstHole] = known;
    }
    return known;
  }

  /** Returns the current value as a real tree. */
  JsonNode whole(JsonNode current) {
    return bindings != null && Json.same(current, TOP) ? bindings.toJson() : current;
  }

  /** Returns a field: JSON null of what is no object, and null if an object lacks the key. */
  @Nullable JsonNode field(JsonNode owner, String key) {
    if (!(owner instanceof ObjectNode object)) {
      return NullNode.getInstance();
    }
    JsonNode value =
        bindings != null && Json.same(owner, TOP) ? bindings.lookup(key) : object.get(key);
    if (value == null) {
      unknownKey = key;
    }
    return value;
  }

  JsonNode required(@Nullable JsonNode result) {
    if (result == null) {
      throw new UnknownKeyException(unknownKey);
    }
    return result;
  }

  void insistOnEveryElement() {
    insistsOnEveryElement = true;
  }

  /**
   * Applies a node to one element of a projection. If that throws, the element stays unfinished.
   */
  JsonNode ofElement(ExpressionNode node, JsonNode element) {
    budget.spend(node.size);
    if (node == Paths.CURRENT) {
      return element;
    }
    unfinishedElements++;
    JsonNode result = node.value(element, this);
    unfinishedElements--;
    return result;
  }

  int unfinishedElements() {
    return unfinishedElements;
  }

  /** Returns what a projection makes of a failure in its source, which is nearly always null. */
  JsonNode absorb(ExpressionException failure, int unfinishedBefore) {
    if (insistsOnEveryElement && unfinishedElements > unfinishedBefore) {
      throw failure;
    }
    return NullNode.getInstance();
  }

  /** Notes that a value was built which may hold one subtree many times over. */
  void noteRepetition() {
    mayRepeatValues = true;
  }

  boolean mayRepeatValues() {
    return mayRepeatValues;
  }
}
