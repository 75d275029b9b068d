package dev.pratique.internal.extension.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** A Kubernetes label selector. In Kyverno's own dialect {@code matchLabels} may hold wildcards. */
public final class LabelSelector {
  private record Label(Wildcard key, Wildcard value) {}

  private enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST
  }

  private record Requirement(String key, Operator operator, Set<String> values) {
    boolean holds(JsonNode labels) {
      JsonNode value = labels.get(key);
      return switch (operator) {
        case IN -> value != null && values.contains(value.asText());
        case NOT_IN -> value == null || !values.contains(value.asText());
        case EXISTS -> value != null;
        case DOES_NOT_EXIST -> value == null;
      };
    }
  }

  private final List<Label> labels;
  private final List<Requirement> requirements;
  private final JsonNode source;

  private LabelSelector(List<Label> labels, List<Requirement> requirements, JsonNode source) {
    this.labels = labels;
    this.requirements = requirements;
    this.source = source;
  }

  /** Compiles a selector in a policy. One that is missing or empty selects everything. */
  public static LabelSelector compile(Field selector) {
    List<Field> expressions = selector.get("matchExpressions").elements();
    return parse(
        selector.json(),
        (index, problem) ->
            expressions
                .get(index)
                .error(
                    Code.INVALID_VALUE,
                    problem,
                    "use `In` or `NotIn` with `values`, or `Exists` or `DoesNotExist` without"));
  }

  /**
   * Reads a selector that is only known at run time; throws {@link EvaluationException} if it is
   * invalid.
   */
  public static LabelSelector of(JsonNode selector) {
    return parse(
        selector,
        (index, problem) -> {
          throw new EvaluationException("invalid label selector: " + problem);
        });
  }

  private static LabelSelector parse(JsonNode selector, BiConsumer<Integer, String> problems) {
    List<Label> labels = new ArrayList<>();
    for (Map.Entry<String, JsonNode> label : selector.path("matchLabels").properties()) {
      labels.add(new Label(Wildcard.of(label.getKey()), Wildcard.of(label.getValue().asText())));
    }
    List<Requirement> requirements = new ArrayList<>();
    JsonNode expressions = selector.path("matchExpressions");
    for (int i = 0; expressions.isArray() && i < expressions.size(); i++) {
      JsonNode expression = expressions.get(i);
      String name = Json.text(expression, "operator");
      Set<String> values = Set.copyOf(Json.texts(expression.path("values")));
      Operator operator =
          switch (name) {
            case "In" -> Operator.IN;
            case "NotIn" -> Operator.NOT_IN;
            case "Exists" -> Operator.EXISTS;
            case "DoesNotExist" -> Operator.DOES_NOT_EXIST;
            default -> null;
          };
      if (operator == null) {
        problems.accept(i, "`" + name + "` is not an operator of a label selector");
      } else if (values.isEmpty() == (operator == Operator.IN || operator == Operator.NOT_IN)) {
        problems.accept(
            i, "`" + name + (values.isEmpty() ? "` needs `values`" : "` takes no `values`"));
      } else {
        requirements.add(new Requirement(Json.text(expression, "key"), operator, values));
      }
    }
    return new LabelSelector(List.copyOf(labels), List.copyOf(requirements), selector);
  }

  public boolean selectsEverything() {
    return labels.isEmpty() && requirements.isEmpty();
  }

  /** Tests a map of labels, which may be missing. */
  public boolean matches(JsonNode actual) {
    for (Label label : labels) {
      if (!hasEntry(actual, label.key, label.value)) {
        return false;
      }
    }
    for (Requirement requirement : requirements) {
      if (!requirement.holds(actual)) {
        return false;
      }
    }
    return true;
  }

  static boolean hasEntry(JsonNode map, Wildcard key, Wildcard value) {
    if (key.isLiteral()) {
      JsonNode found = map.get(key.toString());
      return found != null && value.matches(found.asText());
    }
    for (Map.Entry<String, JsonNode> entry : map.properties()) {
      if (key.matches(entry.getKey()) && value.matches(entry.getValue().asText())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the selector as it was written. */
  public JsonNode toJson() {
    return source;
  }
}
