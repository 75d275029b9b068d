package dev.pratique.internal.value.kind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.KindDiscovery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds that the host's discovery names, then those of Kubernetes itself. Thread-safe. */
public final class KindCatalog {
  private record Index(
      List<ApiResource> discovered,
      List<ApiResource> all,
      Map<String, List<ApiResource>> byKind,
      Map<String, List<ApiResource>> byPlural) {}

  private static final KindCatalog BUILT_IN = new KindCatalog(List::of);

  private final KindDiscovery discovery;
  private volatile @Nullable Index index;

  public KindCatalog(KindDiscovery discovery) {
    this.discovery = discovery;
  }

  /** Returns the kinds of Kubernetes and of Kyverno alone. */
  public static KindCatalog builtIn() {
    return BUILT_IN;
  }

  public List<ApiResource> all() {
    return index().all;
  }

  /** Returns every group and version that has a kind of this name, the preferred one first. */
  public List<ApiResource> named(String kind) {
    return index().byKind.getOrDefault(kind, List.of());
  }

  /** Finds a kind by its name in API paths, in any version of its group. */
  public Optional<ApiResource> byPlural(String group, String plural) {
    return inGroup(index().byPlural.getOrDefault(plural, List.of()), group);
  }

  /** Finds a kind in any version of its group. */
  public Optional<ApiResource> byKind(String group, String kind) {
    return inGroup(named(kind), group);
  }

  /** Returns whether a kind's plural and scope come from discovery or a definition. */
  public boolean isKnown(String group, String kind) {
    return byKind(group, kind).filter(known -> !known.isGuess()).isPresent();
  }

  /** Returns a kind's name in API paths; its likeliest one if the kind is not known. */
  public String pluralOf(String group, String kind) {
    return byKind(group, kind).map(ApiResource::plural).orElseGet(() -> Plurals.regular(kind));
  }

  /**
   * Returns the one plural of a known kind. For any other kind, returns all that its name can have
   * and no known kind of its group has, the likeliest first, so that no rule misses it by a guess.
   */
  public List<String> possiblePlurals(String group, String kind) {
    if (isKnown(group, kind)) {
      return List.of(pluralOf(group, kind));
    }
    return Plurals.possible(kind).stream()
        .filter(plural -> byPlural(group, plural).map(ApiResource::isGuess).orElse(true))
        .toList();
  }

  public static boolean isBuiltInAndClusterScoped(String apiVersion, String kind) {
    return BUILT_IN.byKind(groupOf(apiVersion), kind).filter(it -> !it.isNamespaced()).isPresent();
  }

  /**
   * Returns the kind that a CustomResourceDefinition defines, in each served version with the
   * stored one first; nothing for any other resource.
   */
  public static List<ApiResource> definedBy(JsonNode resource) {
    if (!Json.text(resource, "kind").equals("CustomResourceDefinition")
        || !groupOf(Json.text(resource, "apiVersion")).equals("apiextensions.k8s.io")) {
      return List.of();
    }
    JsonNode spec = resource.path("spec");
    String kind = Json.text(spec.path("names"), "kind");
    String plural = Json.text(spec.path("names"), "plural");
    List<ApiResource> kinds = new ArrayList<>();
    for (JsonNode version : spec.path("versions")) {
      if (version.path("served").asBoolean(true)) {
        String apiVersion = Json.text(spec, "group") + "/" + Json.text(version, "name");
        kinds.add(
            version.path("storage").asBoolean() ? 0 : kinds.size(),
            Json.text(spec, "scope").equals("Cluster")
                ? ApiResource.clusterScoped(apiVersion, kind, plural)
                : ApiResource.namespaced(apiVersion, kind, plural));
      }
    }
    return kinds;
  }

  /** Returns the group of an {@code apiVersion}; empty for the core group. */
  public static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  public static String versionOf(String apiVersion) {
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }

  private static Optional<ApiResource> inGroup(List<ApiResource> candidates, String group) {
    for (ApiResource candidate : candidates) {
      if (candidate.group().equals(group)) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }

  private Index index() {
    Index current = index;
    List<ApiResource> discovered;
    try {
      discovered = requireNonNull(discovery.resources());
    } catch (RuntimeException e) {
      System.getLogger("dev.pratique")
          .log(
              System.Logger.Level.WARNING,
              "kind discovery failed; its last answer stays in use",
              e);
      discovered = current == null ? List.of() : current.discovered;
    }
    if (current == null
        || (current.discovered != discovered && !current.discovered.equals(discovered))) {
      current = indexOf(discovered);
      index = current;
    }
    return current;
  }

  /** Guesses come last, so that they never hide what is known. */
  private static Index indexOf(List<ApiResource> discovered) {
    Set<ApiResource> all = new LinkedHashSet<>(discovered);
    all.removeIf(ApiResource::isGuess);
    all.addAll(BuiltInKinds.ALL);
    all.addAll(discovered);
    Map<String, List<ApiResource>> byKind = new HashMap<>();
    Map<String, List<ApiResource>> byPlural = new HashMap<>();
    for (ApiResource kind : all) {
      add(byKind, kind.kind(), kind);
      add(byPlural, kind.plural(), kind);
    }
    for (ApiResource kind : all) {
      if (kind.isGuess()) {
        Plurals.possible(kind.kind()).forEach(plural -> add(byPlural, plural, kind));
      }
    }
    return new Index(discovered, List.copyOf(all), byKind, byPlural);
  }

  private static void add(Map<String, List<ApiResource>> index, String name, ApiResource kind) {
    index.computeIfAbsent(name, unused -> new ArrayList<>(2)).add(kind);
  }
}
