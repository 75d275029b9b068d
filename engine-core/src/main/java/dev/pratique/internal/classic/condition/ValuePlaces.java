package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.budget.Budget;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds where in the object the values stand that an expression picked from it. Paths, filters and
 * context entries hand on the very nodes of the object, so they are found by identity. A value that
 * was computed or came from elsewhere is not found, and adds nothing.
 */
final class ValuePlaces {
  private ValuePlaces() {}

  /** Adds an offence at the place of each of the values. */
  static void add(List<JsonNode> values, Scope scope, Offences offences) {
    Set<JsonNode> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    // Equal booleans and numbers may be one node, which then tells no place.
    values.stream().filter(ValuePlaces::hasIdentity).forEach(wanted::add);
    // In a loop only the element is searched, so that the cost does not grow with the whole list.
    JsonNode root = scope.lookup("element");
    if (root == null) {
      JsonNode request = scope.lookup("request");
      root = request == null ? null : request.get("object");
    }
    if (root != null) {
      find(root, wanted, offences, scope.environment().budget());
    }
  }

  static boolean hasIdentity(JsonNode value) {
    return value.isContainerNode() || (value.isTextual() && !value.textValue().isEmpty());
  }

  private static void find(JsonNode node, Set<JsonNode> wanted, Offences here, Budget budget) {
    if (wanted.isEmpty()) {
      return;
    }
    budget.spend(1);
    if (wanted.contains(node)) {
      here.addValue(BooleanNode.TRUE);
    }
    if (node.isArray()) {
      node.forEach(element -> find(element, wanted, here.atElement(element), budget));
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      find(field.getValue(), wanted, here.at(field.getKey()), budget);
    }
  }
}
