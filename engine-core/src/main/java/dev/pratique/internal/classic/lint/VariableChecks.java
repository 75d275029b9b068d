package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks the {@code {{ }}} variables of a rule. Like Kyverno it goes by their text: an expression
 * is taken to be defined if it starts with a context entry's name, mentions a built-in variable or
 * calls a function.
 */
final class VariableChecks {
  private static final List<String> USER_VARIABLES =
      List.of(
          "serviceAccountName",
          "serviceAccountNamespace",
          "request.userInfo",
          "request.roles",
          "request.clusterRoles");
  private static final List<String> AT_ADMISSION =
      List.of("request", "serviceAccountName", "element", "@", "image");
  private static final List<String> IN_BACKGROUND =
      List.of("request.", "element", "@", "images", "image.");

  private final TemplateCompiler templates;
  private final boolean background;
  private final boolean toleratesUser;
  private final boolean hasTargets;
  private final List<String> prefixes = new ArrayList<>();
  private final List<String> nestedPrefixes = new ArrayList<>();

  private VariableChecks(
      Field rule, boolean background, boolean toleratesUser, TemplateCompiler templates) {
    this.templates = templates;
    this.background = background;
    this.toleratesUser = toleratesUser;
    this.hasTargets = rule.get("mutate").get("targets").isPresent();
    JsonNode json = rule.json();
    define(json, 0);
    for (String type : List.of("validate", "mutate", "generate")) {
      define(json.path(type), 0);
    }
    for (JsonNode verification : json.path("verifyImages")) {
      for (JsonNode attestation : verification.path("attestations")) {
        if (attestation.hasNonNull("name") || verification.has("validate")) {
          prefixes.add(Json.text(attestation, "name"));
        }
      }
    }
  }

  /**
   * Checks a rule.
   *
   * @param toleratesUser whether the policy may read the user even with background processing on
   */
  static void check(
      Field rule, boolean background, boolean toleratesUser, TemplateCompiler templates) {
    if (hasBraces(rule.json())) {
      VariableChecks checks = new VariableChecks(rule, background, toleratesUser, templates);
      for (Field part : rule.entries()) {
        if (part.key().equals("match") || part.key().equals("exclude")) {
          forbid(part, "`" + part.key() + "`", "use `preconditions`");
        } else {
          checks.visit(part, false, false);
        }
      }
    }
  }

  /** Reports every variable in a field that has to be known before there is a request. */
  static void forbid(Field field, String place, String help) {
    if (hasBraces(field.json()) || field.key().contains("{{")) {
      if (field.text().contains("{{") || field.key().contains("{{")) {
        field.error(Code.FORBIDDEN_VARIABLE, place + " cannot hold a variable", help);
      }
      field.entries().forEach(child -> forbid(child, place, help));
      field.elements().forEach(child -> forbid(child, place, help));
    }
  }

  static boolean mentionsUser(JsonNode value, TemplateCompiler templates) {
    if (value.isTextual()) {
      return value.textValue().contains("{{")
          && USER_VARIABLES.stream().anyMatch(value.textValue()::contains)
          && templates.variablesIn(value.textValue()).stream()
              .anyMatch(expression -> userVariableIn(expression) != null);
    }
    for (JsonNode child : value) {
      if (mentionsUser(child, templates)) {
        return true;
      }
    }
    return false;
  }

  private void define(JsonNode owner, int depth) {
    for (JsonNode entry : owner.path("context")) {
      String name = Json.text(entry, "name");
      (depth > 1 ? nestedPrefixes : prefixes)
          .addAll(
              entry.has("configMap") ? List.of(name + ".data", name + ".metadata") : List.of(name));
    }
    owner.path("foreach").forEach(inner -> define(inner, depth + 1));
    owner.path("targets").forEach(inner -> define(inner, depth + 1));
  }

  private void visit(Field field, boolean inLoop, boolean inPredicate) {
    check(field, field.key(), inLoop, inPredicate);
    check(field, field.text(), inLoop, inPredicate);
    if (field.json().isContainerNode() && hasBraces(field.json())) {
      boolean loop = inLoop || field.key().equals("foreach");
      // The conditions of an attestation read whatever its predicate holds.
      boolean predicate =
          inPredicate
              || (field.key().equals("conditions")
                  && field.parent().parent().key().equals("attestations"));
      (field.json().isArray() ? field.elements() : field.entries())
          .forEach(child -> visit(child, loop, predicate));
    }
  }

  private void check(Field place, String text, boolean inLoop, boolean inPredicate) {
    if (!text.contains("{{")) {
      return;
    }
    for (String expression : templates.variablesIn(text)) {
      checkExpression(place, expression, inLoop, inPredicate);
    }
  }

  private void checkExpression(
      Field place, String expression, boolean inLoop, boolean inPredicate) {
    String user = background && !toleratesUser ? userVariableIn(expression) : null;
    boolean defined = inPredicate || startsWithAny(expression, prefixes);
    if (user != null) {
      place.error(
          Code.NEEDS_ADMISSION,
          "`" + user + "` needs a user, and background processing has none",
          "set `spec.background: false`");
    } else if (!defined && !inLoop && expression.startsWith("element")) {
      elementOutsideLoop(place, expression);
    } else if (!defined && !usesBuiltIn(expression)) {
      undefined(place, expression);
    }
  }

  private void undefined(Field place, String expression) {
    if (startsWithAny(expression, nestedPrefixes)) {
      place.warning(
          Code.NOT_PORTABLE,
          "Kyverno does not see the context of a nested `foreach` in `" + expression + "`",
          "define the entry one level up if the policy has to run there too");
    } else {
      place.error(
          Code.UNDEFINED_VARIABLE,
          "`" + expression + "` starts with no variable that is defined here",
          "start with `request.`, or add an entry to `context`; write `\\{{` for literal braces");
    }
  }

  private static void elementOutsideLoop(Field place, String expression) {
    if (place.key().equals("message") && place.parent().get("foreach").hasContent()) {
      place.warning(
          Code.NOT_PORTABLE,
          "Kyverno does not allow `" + expression + "` in the rule's message",
          "use it in the `message` of a condition if the policy has to run there too");
    } else {
      place.error(
          Code.UNDEFINED_VARIABLE,
          "`" + expression + "` is only defined inside `foreach`",
          "move it there, or read from `request.object`");
    }
  }

  private static boolean startsWithAny(String expression, List<String> names) {
    String unquoted = expression.replace("\"", "");
    return names.stream().anyMatch(unquoted::startsWith);
  }

  private boolean usesBuiltIn(String expression) {
    if ((background ? IN_BACKGROUND : AT_ADMISSION).stream().anyMatch(expression::contains)
        || (hasTargets && expression.contains("target."))) {
      return true;
    }
    // What an inner variable makes of the expression is not known yet.
    if (expression.startsWith("{{")) {
      return true;
    }
    for (int open = expression.indexOf('(', 1);
        open > 0;
        open = expression.indexOf('(', open + 1)) {
      if (isWordPart(expression.charAt(open - 1))) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable String userVariableIn(String expression) {
    for (String name : USER_VARIABLES) {
      for (int at = expression.indexOf(name); at >= 0; at = expression.indexOf(name, at + 1)) {
        int end = at + name.length();
        if ((at == 0 || expression.charAt(at - 1) != '.')
            && (end == expression.length() || !isWordPart(expression.charAt(end)))) {
          return name;
        }
      }
    }
    return null;
  }

  private static boolean isWordPart(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  private static boolean hasBraces(JsonNode value) {
    if (value.isTextual()) {
      return value.textValue().contains("{{");
    }
    if (value.isObject()) {
      for (Map.Entry<String, JsonNode> entry : value.properties()) {
        if (entry.getKey().contains("{{") || hasBraces(entry.getValue())) {
          return true;
        }
      }
      return false;
    }
    for (int i = 0; i < value.size(); i++) {
      if (hasBraces(value.get(i))) {
        return true;
      }
    }
    return false;
  }
}
