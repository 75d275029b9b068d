package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Turns a rule for Pods into the same rule for the Pod template of some controllers. */
final class RuleRewriter {
  private static final int LONGEST_NAME = 63;

  private final Controllers controllers;

  RuleRewriter(Controllers controllers) {
    this.controllers = controllers;
  }

  JsonNode rewrite(JsonNode original) {
    ObjectNode rule = Json.shallowCopy(redirect(original, original.path("validate").has("cel")));
    String name = controllers.prefix() + Json.text(original, "name");
    rule.put("name", name.substring(0, Math.min(name.length(), LONGEST_NAME)));
    replace(rule, "match", block -> block(block, true));
    replace(rule, "exclude", block -> block(block, false));
    replace(rule, "preconditions", RuleRewriter::conditions);
    replace(rule, "mutate", this::mutation);
    replace(rule, "validate", this::validation);
    return rule;
  }

  private JsonNode block(JsonNode original, boolean isMatch) {
    ObjectNode block = Json.shallowCopy(original);
    if (!block.path("any").isEmpty()) {
      replace(block, "any", filters -> each(filters, filter -> filter(filter, isMatch)));
    } else if (!block.path("all").isEmpty()) {
      replace(block, "all", filters -> each(filters, filter -> filter(filter, isMatch)));
    } else {
      return filter(block, isMatch);
    }
    return block;
  }

  private JsonNode filter(JsonNode filter, boolean isMatch) {
    List<String> kinds = kindsOf(filter);
    return Autogen.namesPod(kinds) || (isMatch && kinds.isEmpty())
        ? Json.with(filter, List.of("resources", "kinds"), Json.array(controllers.kinds()))
        : filter;
  }

  private static List<String> kindsOf(JsonNode filter) {
    return Json.texts(filter.path("resources").path("kinds"));
  }

  private JsonNode mutation(JsonNode original) {
    ObjectNode mutation = Json.shallowCopy(original);
    replace(mutation, "patchStrategicMerge", controllers::nest);
    replace(mutation, "preconditions", RuleRewriter::conditions);
    replace(mutation, "foreach", entries -> each(entries, this::mutation));
    return mutation;
  }

  private JsonNode validation(JsonNode original) {
    ObjectNode validation = withConditions(original);
    replace(validation, "pattern", controllers::nest);
    replace(validation, "anyPattern", patterns -> each(patterns, controllers::nest));
    replace(validation, "message", this::shiftReferences);
    replace(
        validation,
        "assert",
        tree -> {
          ObjectNode assertion = Json.shallowCopy(tree);
          replace(assertion, "object", controllers::nest);
          replace(assertion, "oldObject", controllers::nest);
          return assertion;
        });
    return validation;
  }

  /** Copies a validation, a {@code deny} or a {@code foreach} entry. */
  private static ObjectNode withConditions(JsonNode original) {
    ObjectNode owner = Json.shallowCopy(original);
    replace(owner, "preconditions", RuleRewriter::conditions);
    replace(owner, "conditions", RuleRewriter::conditions);
    replace(owner, "deny", RuleRewriter::withConditions);
    replace(owner, "foreach", entries -> each(entries, RuleRewriter::withConditions));
    return owner;
  }

  /** An empty {@code any} never holds, but Kyverno's generated rules do not have it. */
  private static JsonNode conditions(JsonNode original) {
    return original.has("any") && original.get("any").isEmpty()
        ? Json.shallowCopy(original).without("any")
        : original;
  }

  /**
   * Keeps a message's {@code $(../pattern/spec/x)} pointing at the same value in the moved pattern.
   */
  private JsonNode shiftReferences(JsonNode message) {
    String template = String.join("/", controllers.templatePath());
    return message.asText().contains("$(")
        ? TextNode.valueOf(
            message
                .asText()
                .replaceAll(
                    "(\\$\\([./]*(?:validate/)?(?:pattern|anyPattern/\\d+))/",
                    "$1/" + template + "/"))
        : message;
  }

  /** Rewrites every text, messages too, as Kyverno does. Unchanged subtrees are shared. */
  private JsonNode redirect(JsonNode node, boolean isCel) {
    if (node.isTextual()) {
      String text = redirect(node.textValue(), isCel);
      return text.equals(node.textValue()) ? node : TextNode.valueOf(text);
    }
    boolean changed = false;
    if (node.isArray()) {
      ArrayNode array = Json.array();
      for (JsonNode element : node) {
        JsonNode rewritten = redirect(element, isCel);
        changed |= !Json.same(rewritten, element);
        array.add(rewritten);
      }
      return changed ? array : node;
    }
    ObjectNode object = Json.object();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      String key = redirect(field.getKey(), isCel);
      JsonNode rewritten = redirect(field.getValue(), isCel);
      changed |= !Json.same(rewritten, field.getValue()) || !key.equals(field.getKey());
      object.set(key, rewritten);
    }
    return changed ? object : node;
  }

  private String redirect(String text, boolean isCel) {
    if (!text.contains("bject.")) {
      return text;
    }
    String template = "." + String.join(".", controllers.templatePath());
    String redirected = text;
    for (String root :
        isCel ? List.of("object", "oldObject") : List.of("request.object", "request.oldObject")) {
      redirected =
          redirected
              .replace(root + ".spec", root + template + ".spec")
              .replace(root + ".metadata", root + template + ".metadata")
              // A template has no namespace: its Pods get the controller's.
              .replace(root + template + ".metadata.namespace", root + ".metadata.namespace");
    }
    return redirected;
  }

  private static void replace(ObjectNode owner, String field, UnaryOperator<JsonNode> change) {
    if (owner.hasNonNull(field)) {
      owner.set(field, change.apply(owner.get(field)));
    }
  }

  private static JsonNode each(JsonNode list, UnaryOperator<JsonNode> change) {
    ArrayNode changed = Json.array();
    list.forEach(element -> changed.add(change.apply(element)));
    return changed;
  }
}
