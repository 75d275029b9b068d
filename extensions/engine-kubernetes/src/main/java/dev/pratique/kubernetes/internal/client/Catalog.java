package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a cluster serves at one moment. Immutable. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(List.of(), Set.of());

  /** One kind in one version, with the names of its verbs and subresources. */
  public record Served(ApiResource resource, Set<String> verbs, List<String> subresources) {}

  private final List<Served> served;
  private final List<ApiResource> resources;
  private final Map<String, ApiResource> byKind = new HashMap<>();

  private final Map<String, List<ApiResource>> byStorage;
  private final Set<String> unavailable;

  private Catalog(List<Served> served, Set<String> unavailable) {
    this.unavailable = Set.copyOf(unavailable);
    this.served = List.copyOf(served);
    this.resources = served.stream().map(Served::resource).toList();
    this.byStorage = resources.stream().collect(Collectors.groupingBy(Catalog::storage));
    resources.forEach(kind -> byKind.putIfAbsent(kind.apiVersion() + "/" + kind.kind(), kind));
  }

  /**
   * Reads aggregated discovery documents. A version whose server is down is marked stale there, and
   * keeps what this catalog has for it.
   */
  public Catalog updatedBy(List<JsonNode> documents) {
    List<Served> all = new ArrayList<>();
    Set<String> down = new HashSet<>();
    for (JsonNode document : documents) {
      for (JsonNode group : document.path("items")) {
        String name = Trees.metadata(group, "name");
        for (JsonNode version : group.path("versions")) {
          String apiVersion = (name.isEmpty() ? "" : name + "/") + version.path("version").asText();
          if (version.path("freshness").asText().equals("Stale")
              && version.path("resources").isEmpty()) {
            down.add(apiVersion);
            served.stream()
                .filter(old -> old.resource().apiVersion().equals(apiVersion))
                .forEach(all::add);
          } else {
            all.addAll(read(apiVersion, version));
          }
        }
      }
    }
    return new Catalog(all, down);
  }

  private static List<Served> read(String apiVersion, JsonNode version) {
    List<Served> found = new ArrayList<>();
    for (JsonNode entry : version.path("resources")) {
      String kind = entry.path("responseKind").path("kind").asText();
      String plural = entry.path("resource").asText();
      Set<String> verbs = new HashSet<>();
      entry.path("verbs").forEach(verb -> verbs.add(verb.asText()));
      found.add(
          new Served(
              entry.path("scope").asText().equals("Namespaced")
                  ? ApiResource.namespaced(apiVersion, kind, plural)
                  : ApiResource.clusterScoped(apiVersion, kind, plural),
              Set.copyOf(verbs),
              entry.path("subresources").findValuesAsText("subresource")));
    }
    return found;
  }

  /** Returns every kind, its preferred version first. */
  public List<ApiResource> resources() {
    return resources;
  }

  /** Returns each {@code apiVersion} whose server is down, so that it may have kinds not seen. */
  public Set<String> unavailable() {
    return unavailable;
  }

  public Optional<ApiResource> find(String apiVersion, String kind) {
    return Optional.ofNullable(byKind.get(apiVersion + "/" + kind));
  }

  /** Returns a kind in the version that the server prefers. */
  public Optional<ApiResource> preferred(String group, String kind) {
    return resources.stream()
        .filter(it -> it.group().equals(group) && it.kind().equals(kind))
        .findFirst();
  }

  /** Returns every kind in every version, with its verbs and subresources. */
  public List<Served> served() {
    return served;
  }

  public Optional<ApiResource> byPlural(String group, String version, String plural) {
    return resources.stream()
        .filter(it -> it.group().equals(group) && it.version().equals(version))
        .filter(it -> it.plural().equals(plural))
        .findFirst();
  }

  /** Returns the kinds that a trigger names, in every version that fits. */
  public List<Served> matching(Rule.Trigger trigger) {
    return served.stream().filter(it -> Triggers.names(trigger, it.resource())).toList();
  }

  /**
   * Returns every way to spell a kind that reaches the same stored resources, the preferred first.
   */
  public List<ApiResource> equivalents(ApiResource kind) {
    return byStorage.getOrDefault(storage(kind), List.of(kind));
  }

  private static String storage(ApiResource kind) {
    // Events are the one resource that Kubernetes still serves in two groups.
    return (kind.group().equals("events.k8s.io") ? "" : kind.group()) + "/" + kind.plural();
  }

  /** Returns the stored kinds that these triggers name, each in one version. */
  public Set<ApiResource> stored(Collection<Rule.Trigger> triggers) {
    Map<String, ApiResource> kinds = new LinkedHashMap<>();
    for (Rule.Trigger trigger : triggers) {
      if (Wildcard.matches(trigger.subresource(), "")) {
        for (Served it : matching(trigger)) {
          if (it.verbs().contains("list") && it.verbs().contains("watch")) {
            kinds.putIfAbsent(it.resource().group() + "/" + it.resource().kind(), it.resource());
          }
        }
      }
    }
    return new LinkedHashSet<>(kinds.values());
  }
}
