package dev.pratique.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.Lookup;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers {@code GET} on the Kubernetes API's paths from an inventory. */
final class ApiPaths {
  private ApiPaths() {}

  static Lookup<JsonNode> get(String url, Inventory inventory) {
    List<String> parts = Splitter.on('?').limit(2).splitToList(url);
    List<String> steps = Splitter.on('/').omitEmptyStrings().splitToList(unescaped(parts.get(0)));
    int rest =
        steps.isEmpty()
            ? -1
            : steps.get(0).equals("api") ? 2 : steps.get(0).equals("apis") ? 3 : -1;
    if (rest < 0 || steps.size() < rest) {
      return Lookup.failed("the in-memory cluster was given no answer to it");
    }
    String apiVersion = String.join("/", steps.subList(1, rest));
    try {
      return steps.size() == rest
          ? discovery(apiVersion, inventory)
          : read(
              apiVersion,
              steps.subList(rest, steps.size()),
              query(parts.size() > 1 ? parts.get(1) : ""),
              inventory);
    } catch (EvaluationException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  static String unescaped(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      return text;
    }
  }

  private static Map<String, String> query(String text) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : Splitter.on('&').omitEmptyStrings().split(text.replace('+', ' '))) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(parameter);
      parameters.putIfAbsent(unescaped(pair.get(0)), pair.size() > 1 ? unescaped(pair.get(1)) : "");
    }
    return parameters;
  }

  private static Lookup<JsonNode> read(
      String apiVersion, List<String> path, Map<String, String> query, Inventory inventory) {
    String group = KindCatalog.groupOf(apiVersion);
    boolean inNamespace =
        path.size() > 2
            && path.get(0).equals("namespaces")
            && !(group.isEmpty() && path.get(2).equals("status"));
    String namespace = inNamespace ? path.get(1) : "";
    List<String> steps = inNamespace ? path.subList(2, path.size()) : path;
    ApiResource kind = inventory.catalog().byPlural(group, steps.get(0)).orElse(null);
    if (kind == null || (inNamespace && !kind.isNamespaced())) {
      return Lookup.absent();
    }
    if (steps.size() == 1) {
      return Lookup.found(
          list(apiVersion, kind, inventory.list(group, kind.kind(), namespace), query));
    }
    return steps.size() == 2 || (steps.size() == 3 && steps.get(2).equals("status"))
        ? Lookup.ofNullable(inventory.get(group, kind.kind(), namespace, steps.get(1)))
        : Lookup.failed("the in-memory cluster was given no answer for this subresource");
  }

  private static JsonNode list(
      String apiVersion, ApiResource kind, List<JsonNode> all, Map<String, String> query) {
    List<JsonNode> selected =
        all.stream()
            .filter(Selectors.byLabels(query.getOrDefault("labelSelector", "")))
            .filter(Selectors.byFields(query.getOrDefault("fieldSelector", "")))
            .toList();
    int from = Math.min(count(query, "continue"), selected.size());
    int limit = count(query, "limit");
    int to = limit == 0 ? selected.size() : from + Math.min(limit, selected.size() - from);
    ObjectNode list = Json.object().put("apiVersion", apiVersion).put("kind", kind.kind() + "List");
    ObjectNode metadata = list.putObject("metadata");
    if (to < selected.size()) {
      metadata
          .put("continue", Integer.toString(to))
          .put("remainingItemCount", selected.size() - to);
    }
    list.putArray("items").addAll(selected.subList(from, to));
    return list;
  }

  private static int count(Map<String, String> query, String name) {
    String text = query.getOrDefault(name, "");
    Long count = text.isEmpty() ? Long.valueOf(0) : GoNumbers.parseLong(text);
    if (count == null) {
      throw new EvaluationException("`" + name + "` is not a number");
    }
    return (int) Math.max(0, Math.min(count, Integer.MAX_VALUE));
  }

  private static Lookup<JsonNode> discovery(String apiVersion, Inventory inventory) {
    ObjectNode list = Json.object().put("kind", "APIResourceList").put("groupVersion", apiVersion);
    ArrayNode resources = list.putArray("resources");
    for (ApiResource kind : inventory.catalog().all()) {
      if (kind.apiVersion().equals(apiVersion)) {
        resources
            .addObject()
            .put("name", kind.plural())
            .put("kind", kind.kind())
            .put("namespaced", kind.isNamespaced());
      }
    }
    return resources.isEmpty() ? Lookup.absent() : Lookup.found(list);
  }
}
