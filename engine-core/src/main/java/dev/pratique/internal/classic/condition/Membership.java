package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.classic.condition.MembershipValues.Form;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;

/**
 * {@code AnyIn}, {@code AllIn}, their negations, and the deprecated {@code In} and {@code NotIn}.
 */
final class Membership {
  private static final int KEYS_WORTH_AN_INDEX = 16;

  private Membership() {}

  static boolean holds(
      Operator operator, JsonNode key, MembershipValues candidates, Budget budget) {
    if (candidates.form == Form.UNUSABLE) {
      return false;
    }
    if (key instanceof ArrayNode keys) {
      budget.spend(keys.size());
      return isDeprecated(operator)
          ? holdsAsSubset(operator, keys, candidates.indexed())
          : holdsForList(operator, keys, candidates, budget);
    }
    return !key.isObject()
        && !Json.isAbsent(key)
        && holdsForOne(operator, MembershipValues.text(key), candidates, budget);
  }

  private static boolean holdsForOne(
      Operator operator, String key, MembershipValues candidates, Budget budget) {
    boolean wanted = !isNegated(operator);
    if (candidates.source instanceof TextNode text
        && Wildcard.matches(text.textValue(), key, budget)) {
      return wanted;
    }
    return switch (candidates.form) {
      case LIST -> candidates.contain(key, budget) == wanted;
      case JSON_LIST -> candidates.containExactly(key) == wanted;
      case RANGE -> !isDeprecated(operator) && candidates.contain(key, budget) == wanted;
      case WORD -> !isDeprecated(operator) && !wanted;
      case OTHER_JSON, NUMBER_OR_BOOLEAN, UNUSABLE -> false;
    };
  }

  private static boolean holdsForList(
      Operator operator, ArrayNode keys, MembershipValues given, Budget budget) {
    if (isOnlyKey(keys, given)) {
      return !isNegated(operator);
    }
    boolean wantsAll = operator == Operator.ALL_IN || operator == Operator.ALL_NOT_IN;
    if (given.form == Form.OTHER_JSON || (wantsAll && given.form == Form.NUMBER_OR_BOOLEAN)) {
      return false;
    }
    MembershipValues candidates = keys.size() < KEYS_WORTH_AN_INDEX ? given : given.indexed();
    for (int i = 0; i < keys.size(); i++) {
      String key = MembershipValues.text(keys.get(i));
      boolean holds =
          operator == Operator.ANY_NOT_IN
              ? candidates.exclude(key, budget)
              : candidates.contain(key, budget) != isNegated(operator);
      if (holds != wantsAll) {
        return holds;
      }
    }
    return wantsAll;
  }

  /** The deprecated operators know no wildcards in a list of keys. */
  private static boolean holdsAsSubset(
      Operator operator, ArrayNode keys, MembershipValues candidates) {
    if (isOnlyKey(keys, candidates)) {
      return operator == Operator.IN;
    }
    if ((candidates.form != Form.LIST && candidates.form != Form.JSON_LIST)
        || !candidates.areAllStrings()) {
      return false;
    }
    for (JsonNode key : keys) {
      if (!candidates.containExactly(MembershipValues.text(key))) {
        return operator == Operator.NOT_IN;
      }
    }
    return operator == Operator.IN;
  }

  private static boolean isOnlyKey(ArrayNode keys, MembershipValues candidates) {
    return candidates.source instanceof TextNode text
        && keys.size() == 1
        && MembershipValues.text(keys.get(0)).equals(text.textValue());
  }

  private static boolean isNegated(Operator operator) {
    return operator == Operator.ANY_NOT_IN
        || operator == Operator.ALL_NOT_IN
        || operator == Operator.NOT_IN;
  }

  private static boolean isDeprecated(Operator operator) {
    return operator == Operator.IN || operator == Operator.NOT_IN;
  }
}
