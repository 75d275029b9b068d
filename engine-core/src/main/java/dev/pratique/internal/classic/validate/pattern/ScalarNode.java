package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A text, number, boolean or null of a pattern. Against a list, every element must match it. */
final class ScalarNode extends PatternNode {
  private final @Nullable TextPattern text;

  ScalarNode(JsonNode source) {
    super(source);
    this.text = source.isTextual() ? TextPattern.of(source.textValue()) : null;
  }

  @Override
  PatternNode refill(JsonNode substituted, Place place) {
    return new ScalarNode(substituted);
  }

  @Override
  boolean hasAnchors() {
    return false;
  }

  @Override
  Result match(JsonNode value, Budget budget, @Nullable Report report) {
    if (value instanceof ArrayNode list ? acceptsAll(list, budget) : acceptsOne(value, budget)) {
      return Result.PASS;
    }
    if (report != null) {
      report.fail(
          report.path(),
          "resource value '"
              + GoText.value(value)
              + "' does not match '"
              + GoText.value(source)
              + "' at path "
              + report.path(),
          report
              .mismatch(value.isArray() ? "every element to be %v" : "%v", source, value)
              .withCulprits(culprits(value, budget)));
    }
    return Result.FAIL;
  }

  private List<JsonNode> culprits(JsonNode value, Budget budget) {
    List<JsonNode> culprits = new ArrayList<>();
    for (JsonNode element : value.isArray() ? value : List.of(value)) {
      if (!acceptsOne(element, budget)) {
        culprits.add(element);
      }
    }
    return culprits;
  }

  private boolean acceptsAll(ArrayNode list, Budget budget) {
    budget.spend(list.size());
    for (int i = 0; i < list.size(); i++) {
      if (!acceptsOne(list.get(i), budget)) {
        return false;
      }
    }
    return true;
  }

  private boolean acceptsOne(JsonNode value, Budget budget) {
    if (text != null) {
      return text.matches(value, budget);
    }
    if (source instanceof BooleanNode) {
      return source.equals(value);
    }
    if (source.isNumber()) {
      return value.isTextual() ? isWrittenAs(value.textValue()) : Json.equal(source, value);
    }
    // Null stands for the empty value of any scalar type.
    return switch (value.getNodeType()) {
      case NULL, MISSING -> true;
      case BOOLEAN -> !value.booleanValue();
      case NUMBER -> value.doubleValue() == 0;
      case STRING -> value.textValue().isEmpty();
      default -> false;
    };
  }

  private boolean isWrittenAs(String digits) {
    if (Json.isLong(source)) {
      Long whole = GoNumbers.parseLong(digits);
      return whole != null && whole == source.longValue();
    }
    Double real = GoNumbers.parseDouble(digits);
    return real != null && real == source.doubleValue();
  }
}
