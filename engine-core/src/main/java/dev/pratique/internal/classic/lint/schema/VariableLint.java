package dev.pratique.internal.classic.lint.schema;

import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks texts with variables, given the types of the variables that are in sight. Immutable. */
final class VariableLint {
  private final Map<String, FieldType> variables;
  private final Limits limits;

  private VariableLint(Map<String, FieldType> variables, Limits limits) {
    this.variables = variables;
    this.limits = limits;
  }

  /** Starts with the variables of a request for an object of some type. */
  static VariableLint ofRequest(FieldType object, Limits limits) {
    FieldType kind = struct("group version kind");
    FieldType resource = struct("group version resource");
    Map<String, FieldType> request =
        unknown(
            "uid subResource requestSubResource name namespace operation roles clusterRoles dryRun options");
    List.of("object", "oldObject").forEach(name -> request.put(name, object));
    List.of("kind", "requestKind").forEach(name -> request.put(name, kind));
    List.of("resource", "requestResource").forEach(name -> request.put(name, resource));
    request.put("userInfo", struct("username uid groups extra"));
    Map<String, FieldType> variables =
        unknown("image images serviceAccountName serviceAccountNamespace elementIndex");
    variables.put("request", FieldType.structOf(request));
    return new VariableLint(variables, limits);
  }

  private static FieldType struct(String names) {
    return FieldType.structOf(unknown(names));
  }

  private static Map<String, FieldType> unknown(String names) {
    Map<String, FieldType> fields = new LinkedHashMap<>();
    Splitter.on(' ').split(names).forEach(name -> fields.put(name, FieldType.UNKNOWN));
    return fields;
  }

  VariableLint with(String name, FieldType type) {
    Map<String, FieldType> more = new HashMap<>(variables);
    more.put(name, type);
    return new VariableLint(more, limits);
  }

  /** Checks the entries of a context, and returns what is in sight after them. */
  VariableLint with(List<ContextEntry> context) {
    Map<String, FieldType> more = new HashMap<>(variables);
    VariableLint growing = new VariableLint(more, limits);
    for (ContextEntry entry : context) {
      FieldType type = FieldType.UNKNOWN;
      if (entry.origin() instanceof ContextEntry.Variable variable
          && !variable.value().isPresent()) {
        checkForNeedlessBraces(variable.jmesPath());
        FieldType found = growing.checkQuery(variable.jmesPath());
        type = variable.defaultValue().hasContent() ? type : found;
      } else {
        growing.checkTexts(entry.source());
      }
      more.put(entry.name().text(), type);
    }
    return growing;
  }

  private static void checkForNeedlessBraces(Field expression) {
    if (expression.text().matches("\\{\\{ *(request|element)\\.[^{}]*\\}\\}")) {
      expression.warningAt(
          0,
          Code.INVALID_EXPRESSION,
          "`jmesPath` is an expression already, so the variable's value is read as one",
          "leave out `{{` and `}}`");
    }
  }

  FieldType checkQuery(Field expression) {
    return new QueryLint(expression, variables, limits).checkQuery();
  }

  /** Checks every text in a tree, and returns the type of the whole if it is one variable. */
  FieldType checkTexts(Field tree) {
    if (tree.json().isTextual()) {
      return new QueryLint(tree, variables, limits).checkTemplate();
    }
    (tree.json().isArray() ? tree.elements() : tree.entries()).forEach(this::checkTexts);
    return FieldType.UNKNOWN;
  }

  void check(ConditionBlock block) {
    for (ConditionSpec condition : block.conditions()) {
      FieldType key = checkTexts(condition.key());
      checkTexts(condition.value());
      checkTexts(condition.message());
      checkForBraces(condition.key());
      checkForBraces(condition.value());
      checkValue(condition, key);
    }
  }

  private void checkForBraces(Field operand) {
    String text = operand.text();
    if (!text.contains("{{") && (text.startsWith("request.") || text.startsWith("element."))) {
      operand.warningAt(
          0,
          Code.SUSPICIOUS,
          "`" + text + "` is plain text here, and is not replaced by its value",
          "write `{{ " + text + " }}`");
    }
  }

  private static void checkValue(ConditionSpec condition, FieldType key) {
    Field value = condition.value();
    boolean isEquality =
        condition.operator() == Operator.EQUALS || condition.operator() == Operator.NOT_EQUALS;
    if (isEquality && key.isScalar() && value.json().isArray()) {
      value.warning(
          Code.WRONG_TYPE,
          "the key is " + key.describe() + ", which never equals a list",
          "use `" + (condition.operator() == Operator.EQUALS ? "AnyIn" : "AnyNotIn") + "`");
    } else if (isEquality && key.isList() && value.json().isValueNode() && isWritten(value)) {
      value.warning(
          Code.WRONG_TYPE,
          "the key is a list, which never equals one value",
          "use `AnyIn` or `AnyNotIn`, or `foreach`");
    } else if (isEquality && key.isBoolean() && List.of("true", "false").contains(value.text())) {
      value.warning(
          Code.WRONG_TYPE, "the key is a boolean, which never equals a text", "remove the quotes");
    } else if (isEquality && isWritten(value) && value.text().contains(" | ")) {
      value.warning(
          Code.SUSPICIOUS,
          "only a pattern reads `|` as a choice; here it is part of the text",
          "give a list of values to `AnyIn` or `AnyNotIn`");
    } else {
      for (Field each : value.json().isArray() ? value.elements() : List.of(value)) {
        if (each.json().isTextual() && isWritten(each) && !TextLint.warnsOfRegex(each)) {
          TextLint.checkChoice(each, 0, each.text(), key.element().orElse(key));
        }
      }
    }
  }

  // An empty value may be the default that the key has for a missing field.
  private static boolean isWritten(Field value) {
    return value.hasContent() && !value.text().contains("{{");
  }
}
