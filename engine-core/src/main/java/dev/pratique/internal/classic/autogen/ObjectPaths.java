package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/**
 * Points the paths into a Pod, such as {@code request.object.spec}, at a controller's template. As
 * in Kyverno this goes by text, and so reaches messages as well as expressions.
 */
final class ObjectPaths {
  private final String template;
  private final List<String> roots;

  ObjectPaths(List<String> templatePath, boolean isCel) {
    this.template = "." + String.join(".", templatePath);
    this.roots =
        isCel ? List.of("object", "oldObject") : List.of("request.object", "request.oldObject");
  }

  JsonNode redirect(JsonNode node) {
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(element -> array.add(redirect(element)));
      return array;
    }
    if (node.isObject()) {
      ObjectNode object = Json.object();
      node.properties()
          .forEach(field -> object.set(redirect(field.getKey()), redirect(field.getValue())));
      return object;
    }
    return node.isTextual() ? TextNode.valueOf(redirect(node.textValue())) : node;
  }

  private String redirect(String text) {
    if (!text.contains("bject.")) {
      return text;
    }
    String redirected = text;
    for (String root : roots) {
      redirected =
          redirected
              .replace(root + ".spec", root + template + ".spec")
              .replace(root + ".metadata", root + template + ".metadata")
              // A template has no namespace: its Pods get the controller's.
              .replace(root + template + ".metadata.namespace", root + ".metadata.namespace");
    }
    return redirected;
  }
}
