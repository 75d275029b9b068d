package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;
import static dev.pratique.differential.Trees.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Conditions with every operator, over operands of any type. */
final class Conditions {
  private static final String OPERATORS =
      "Equals Equals NotEquals NotEquals AnyIn AnyIn AllIn AnyNotIn AllNotIn GreaterThan GreaterThanOrEquals LessThan LessThanOrEquals In NotIn"
          + " DurationGreaterThan DurationGreaterThanOrEquals DurationLessThan DurationLessThanOrEquals";

  private final Dice dice;
  private final Values values;

  Conditions(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  /** Compares two operands, which are often of one sort. */
  ObjectNode overOperands() {
    String operator = dice.word(OPERATORS);
    String key = values.anySort();
    String value =
        dice.percent(40)
            ? key
            : operator.endsWith("In") && dice.percent(60)
                ? dice.word("texts numbers mixed document")
                : values.anySort();
    if (Set.of("In", "NotIn").contains(operator)
        && Set.of("numbers", "mixed", "records").contains(key)) {
      key = Documented.IN_WITH_OTHER_KEYS_THAN_STRINGS.avoidedBy("texts");
    }
    JsonNode right =
        operator.endsWith("In") && dice.percent(10)
            ? tree(dice.word("1-10 0.5-2 1Mi-1Gi 1s-1h 2!-60"))
            : operand("b", value, 50);
    return object("key", operand("a", key, 85), "operator", operator, "value", right);
  }

  private JsonNode operand(String side, String sort, int fromResource) {
    return dice.percent(fromResource)
        ? tree("{{ request.object.spec." + side + "." + sort + " }}")
        : values.of(sort);
  }

  /** Compares a field of a sample, which the policy knows as {@code root}, with a likely value. */
  ObjectNode overField(String root, JsonNode sample) {
    List<String> pointers = Trees.pointers(sample);
    String pointer = pointers.isEmpty() ? "" : dice.among(pointers);
    JsonNode found = sample.at(pointer);
    String operator =
        dice.word("Equals Equals NotEquals NotEquals AnyIn AllNotIn GreaterThan LessThanOrEquals");
    JsonNode value = dice.percent(60) ? found : values.scalar();
    return object(
        "key",
        "{{ " + path(root, pointer) + dice.of("", " || ''", " || `0`") + " }}",
        "operator",
        operator,
        "value",
        operator.endsWith("In") ? list(value, values.scalar()) : value);
  }

  /** Returns the JMESPath for a JSON pointer. */
  static String path(String root, String pointer) {
    StringBuilder path = new StringBuilder(root);
    Arrays.stream(pointer.split("/"))
        .skip(1)
        .map(step -> step.replace("~1", "/"))
        .forEach(
            step ->
                path.append(
                    step.matches("\\d+")
                        ? "[" + step + "]"
                        : step.matches("\\w+") ? "." + step : ".\"" + step + "\""));
    return path.toString();
  }

  /** Returns conditions under {@code any}, {@code all}, both, or as the old plain list. */
  JsonNode group(Supplier<ObjectNode> condition) {
    Supplier<ObjectNode> worded =
        () ->
            dice.percent(30)
                ? condition.get().put("message", "reason " + dice.below(9))
                : condition.get();
    return switch (dice.below(8)) {
      case 0 -> dice.several(1, 2, worded);
      case 1 -> object("any", dice.several(0, 2, worded), "all", dice.several(0, 2, worded));
      case 2, 3, 4 -> object("any", dice.several(1, 3, worded));
      default -> object("all", dice.several(1, 2, worded));
    };
  }
}
