package dev.pratique.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Resources as an API server would hold them, and their kinds. Immutable. */
final class Inventory {
  // Sorts before any character of a name, so that one namespace's resources lie together.
  private static final String SEPARATOR = " ";

  private final List<ApiResource> kinds;
  private final KindCatalog catalog;
  private final Map<String, TreeMap<String, JsonNode>> byKind = new HashMap<>();

  Inventory(List<JsonNode> resources) {
    List<ApiResource> found = new ArrayList<>();
    resources.forEach(resource -> found.addAll(KindCatalog.definedBy(resource)));
    List<ApiResource> defined = List.copyOf(found);
    found.addAll(undefinedKinds(resources, new KindCatalog(() -> defined)));
    List<ApiResource> all = List.copyOf(found);
    this.kinds = all;
    this.catalog = new KindCatalog(() -> all);
    for (JsonNode resource : resources) {
      String kind = Json.text(resource, "kind");
      JsonNode stored = asStored(resource, isNamespaced(groupOf(resource), kind));
      JsonNode metadata = stored.path("metadata");
      String name =
          metadata.hasNonNull("name")
              ? Json.text(metadata, "name")
              : Json.text(metadata, "generateName") + "*" + count(groupOf(resource), kind);
      byKind
          .computeIfAbsent(groupOf(resource) + "/" + kind, unused -> new TreeMap<>())
          .put(Json.text(metadata, "namespace") + SEPARATOR + name, stored);
    }
  }

  List<ApiResource> kinds() {
    return kinds;
  }

  KindCatalog catalog() {
    return catalog;
  }

  @Nullable JsonNode get(String group, String kind, String namespace, String name) {
    Map<String, JsonNode> all = byKind.get(group + "/" + kind);
    return all == null
        ? null
        : all.get((isNamespaced(group, kind) ? namespace : "") + SEPARATOR + name);
  }

  List<JsonNode> list(String group, String kind, String namespace) {
    TreeMap<String, JsonNode> all = byKind.get(group + "/" + kind);
    if (all == null) {
      return List.of();
    }
    boolean everywhere = namespace.isEmpty() || !isNamespaced(group, kind);
    return List.copyOf(
        (everywhere ? all : all.subMap(namespace + SEPARATOR, namespace + "!")).values());
  }

  private int count(String group, String kind) {
    Map<String, JsonNode> all = byKind.get(group + "/" + kind);
    return all == null ? 0 : all.size();
  }

  private boolean isNamespaced(String group, String kind) {
    return catalog.byKind(group, kind).map(ApiResource::isNamespaced).orElse(false);
  }

  private static String groupOf(JsonNode resource) {
    return KindCatalog.groupOf(Json.text(resource, "apiVersion"));
  }

  /** A kind without a definition is namespaced if any of its resources has a namespace. */
  private static Collection<ApiResource> undefinedKinds(
      List<JsonNode> resources, KindCatalog known) {
    Map<String, ApiResource> guessed = new LinkedHashMap<>();
    for (JsonNode resource : resources) {
      String group = groupOf(resource);
      String kind = Json.text(resource, "kind");
      if (known.byKind(group, kind).isEmpty()) {
        boolean hasNamespace = !Json.text(resource.path("metadata"), "namespace").isEmpty();
        guessed.merge(
            group + "/" + kind,
            guess(
                Json.text(resource, "apiVersion"), kind, known.pluralOf(group, kind), hasNamespace),
            (earlier, later) -> earlier.isNamespaced() ? earlier : later);
      }
    }
    return guessed.values();
  }

  private static ApiResource guess(
      String apiVersion, String kind, String plural, boolean namespaced) {
    return namespaced
        ? ApiResource.namespaced(apiVersion, kind, plural).asGuess()
        : ApiResource.clusterScoped(apiVersion, kind, plural).asGuess();
  }

  /** Makes those changes of the API server's that policies are known to rely on. */
  private static JsonNode asStored(JsonNode resource, boolean namespaced) {
    ObjectNode stored = Json.shallowCopy(resource);
    ObjectNode metadata = Json.shallowCopy(resource.path("metadata"));
    stored.set("metadata", metadata);
    if (!namespaced) {
      metadata.remove("namespace");
    } else if (Json.text(metadata, "namespace").isEmpty()) {
      metadata.put("namespace", "default");
    }
    String coreKind = groupOf(resource).isEmpty() ? Json.text(resource, "kind") : "";
    if (coreKind.equals("Namespace")) {
      metadata.set(
          "labels",
          Json.shallowCopy(metadata.path("labels"))
              .put("kubernetes.io/metadata.name", Json.text(metadata, "name")));
    }
    if (coreKind.equals("Secret") && resource.has("stringData")) {
      ObjectNode data = Json.shallowCopy(resource.path("data"));
      for (Map.Entry<String, JsonNode> field : stored.remove("stringData").properties()) {
        data.put(
            field.getKey(),
            Base64.getEncoder().encodeToString(field.getValue().asText().getBytes(UTF_8)));
      }
      stored.set("data", data);
    }
    return stored;
  }
}
