package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

  private final Set<String> loopPointers = new HashSet<>();
  private final Set<String> predicatePointers = new HashSet<>();
  private final @Nullable String loopMessagePointer;

  private VariableChecks(
      RuleSpec rule, boolean background, boolean toleratesUser, TemplateCompiler templates) {
    this.templates = templates;
    this.background = background;
    this.toleratesUser = toleratesUser;
    this.hasTargets = rule.hasTargets();
    define(rule.context(), prefixes);
    rule.mutation()
        .ifPresent(
            mutation -> mutation.targets().forEach(target -> define(target.context(), prefixes)));
    for (LoopSpec loop : rule.loops()) {
      define(loop.context(), loop.depth() == 0 ? prefixes : nestedPrefixes);
      loopPointers.add(loop.source().pointer());
    }
    for (ImageCheckSpec entry : rule.imageChecks()) {
      for (ImageCheckSpec.Attestation attestation : entry.attestations()) {
        if (attestation.name().isPresent()
            || entry.deny().isPresent()
            || entry.denyMessage().isPresent()) {
          prefixes.add(attestation.name().text());
        }
        // The conditions of an attestation read whatever its predicate holds.
        predicatePointers.add(attestation.conditionList().pointer());
      }
    }
    this.loopMessagePointer =
        loopPointers.isEmpty()
            ? null
            : rule.validation().map(validation -> validation.message().pointer()).orElse(null);
  }

  /**
   * Checks a rule.
   *
   * @param toleratesUser whether the policy may read the user even with background processing on
   */
  static void check(
      RuleSpec rule, boolean background, boolean toleratesUser, TemplateCompiler templates) {
    if (hasBraces(rule.source().json())) {
      VariableChecks checks = new VariableChecks(rule, background, toleratesUser, templates);
      for (Field part : rule.source().entries()) {
        if (part.key().equals(rule.match().source().key())
            || part.key().equals(rule.exclude().source().key())) {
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

  private static void define(List<ContextEntry> context, List<String> defined) {
    for (ContextEntry entry : context) {
      String name = entry.name().text();
      defined.addAll(
          entry.origin() instanceof ContextEntry.ConfigMap
              ? List.of(name + ".data", name + ".metadata")
              : List.of(name));
    }
  }

  private void visit(Field field, boolean inLoop, boolean inPredicate) {
    check(field, field.key(), inLoop, inPredicate);
    check(field, field.text(), inLoop, inPredicate);
    if (field.json().isContainerNode() && hasBraces(field.json())) {
      String pointer = field.pointer();
      boolean loop = inLoop || loopPointers.contains(pointer);
      boolean predicate = inPredicate || predicatePointers.contains(pointer);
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
      CommonChecks.reportNeedOfUser(
          place.refusedInCluster("variable {{" + user + "}} is not allowed"), user, Field::error);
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

  private void elementOutsideLoop(Field place, String expression) {
    if (place.pointer().equals(loopMessagePointer)) {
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
