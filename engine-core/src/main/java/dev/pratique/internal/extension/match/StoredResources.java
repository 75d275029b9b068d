package dev.pratique.internal.extension.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the stored resources that a rule names: its targets, or what it clones. */
public final class StoredResources {
  private final Environment environment;
  private final Optional<String> confinedTo;

  /** Takes the namespace of a namespaced policy, outside which nothing may be read. */
  public StoredResources(Environment environment, Optional<String> confinedTo) {
    this.environment = environment;
    this.confinedTo = confinedTo;
  }

  /**
   * Returns the kinds that fit, each in its preferred version; an empty API version is any. One
   * that is named in full need not be known to discovery. Throws {@link EvaluationException} if
   * there is none.
   */
  public List<ApiResource> kinds(String anyApiVersion, String anyKind) {
    boolean isOpen = anyApiVersion.isEmpty() || anyApiVersion.equals("*");
    Wildcard group = Wildcard.of(isOpen ? "*" : KindCatalog.groupOf(anyApiVersion));
    Wildcard version = Wildcard.of(isOpen ? "*" : KindCatalog.versionOf(anyApiVersion));
    Wildcard kind = Wildcard.of(anyKind);
    KindCatalog catalog = environment.settings().kinds();
    if (group.isLiteral() && version.isLiteral() && kind.isLiteral()) {
      String apiVersion = group.toString().isEmpty() ? version.toString() : group + "/" + version;
      String plural = catalog.pluralOf(group.toString(), kind.toString());
      boolean namespaced =
          catalog
              .byKind(group.toString(), kind.toString())
              .map(ApiResource::isNamespaced)
              .orElse(true);
      return List.of(
          namespaced
              ? ApiResource.namespaced(apiVersion, kind.toString(), plural)
              : ApiResource.clusterScoped(apiVersion, kind.toString(), plural));
    }
    List<ApiResource> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (ApiResource known : catalog.all()) {
      if (kind.matches(known.kind())
          && group.matches(known.group())
          && version.matches(known.version())
          && (kind.isLiteral() || known.isNamespaced() || confinedTo.isEmpty())
          && seen.add(known.group() + "/" + known.kind())) {
        found.add(known);
      }
    }
    if (found.isEmpty()) {
      throw new EvaluationException(
          "no kind `" + kind + "` is known in group `" + group + "` and version `" + version + "`");
    }
    return found;
  }

  /** Returns one resource; throws {@link EvaluationException} if it is not there. */
  public JsonNode get(ApiResource kind, String namespace, String name) {
    requireWithinReach(kind, namespace);
    JsonNode found =
        environment
            .sources()
            .resource(kind.apiVersion(), kind.kind(), kind.isNamespaced() ? namespace : "", name);
    if (found == null || !isWithinReach(found)) {
      String plural = kind.group().isEmpty() ? kind.plural() : kind.plural() + "." + kind.group();
      throw new EvaluationException(plural + " \"" + name + "\" not found");
    }
    return found;
  }

  /** Returns the resources that fit. Namespace and name may hold wildcards; empty is any. */
  public List<JsonNode> list(
      ApiResource kind, String namespace, String name, LabelSelector selector) {
    requireWithinReach(kind, namespace);
    Wildcard namespaces =
        Wildcard.of(namespace.isEmpty() || !kind.isNamespaced() ? "*" : namespace);
    Wildcard names = Wildcard.of(name.isEmpty() ? "*" : name);
    List<JsonNode> all =
        environment
            .sources()
            .list(kind.apiVersion(), kind.kind(), namespaces.isLiteral() ? namespace : "");
    List<JsonNode> found = new ArrayList<>();
    for (JsonNode resource : all == null ? List.<JsonNode>of() : all) {
      environment.budget().spend(1);
      JsonNode metadata = resource.path("metadata");
      if (namespaces.matches(Json.text(metadata, "namespace"))
          && names.matches(Json.text(metadata, "name"))
          && selector.matches(metadata.path("labels"))) {
        found.add(resource);
      }
    }
    return found;
  }

  /** Throws {@link EvaluationException} if a namespaced policy has no business there. */
  public void requireWithinReach(ApiResource kind, String namespace) {
    if (confinedTo.isPresent() && !(kind.isNamespaced() && confinedTo.get().equals(namespace))) {
      String place =
          !kind.isNamespaced() || namespace.isEmpty()
              ? "outside it"
              : "in namespace `" + namespace + "`";
      throw new EvaluationException(
          "the policy is confined to namespace `%s`, and cannot reach a %s %s"
              .formatted(confinedTo.get(), kind.kind(), place));
    }
  }

  // A kind that discovery does not know may turn out to be cluster-scoped.
  private boolean isWithinReach(JsonNode resource) {
    return confinedTo.isEmpty()
        || confinedTo.get().equals(Json.text(resource.path("metadata"), "namespace"));
  }
}
