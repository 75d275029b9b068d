package dev.pratique.internal.classic.validate.podsecurity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;

/**
 * What holds a security context: a container, or the Pod's spec.
 *
 * @param list the list that a container is in; empty for the spec
 */
record Holder(String list, int index, JsonNode json, JsonNode securityContext) {
  static Holder of(String list, int index, JsonNode json) {
    return new Holder(list, index, json, json.path("securityContext"));
  }

  boolean isContainer() {
    return !list.isEmpty();
  }

  String image() {
    return Json.text(json, "image");
  }

  JsonNode setting(String name) {
    return securityContext.path(name);
  }

  /** Returns the path in a Pod, such as {@code spec.containers[0]}. */
  String path() {
    return isContainer() ? "spec." + list + "[" + index + "]" : "spec";
  }
}
