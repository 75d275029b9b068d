package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Optional;

/**
 * Where a policy may act.
 *
 * @param namespace the only namespace of a namespaced policy; empty for a cluster-wide one
 */
record Reach(String namespace, KindCatalog kinds) {
  static Reach of(Field document, Toolchain toolchain) {
    boolean clusterWide = document.get("kind").text().startsWith("Cluster");
    return new Reach(
        clusterWide ? "" : document.get("metadata").get("namespace").textOr("default"),
        toolchain.settings().kinds());
  }

  boolean isNamespaced() {
    return !namespace.isEmpty();
  }

  /** Returns false for a kind that is not known. */
  boolean isClusterScoped(String kindSelector) {
    List<ApiResource> known = KindSelector.parse(kindSelector).map(this::resolve).orElse(List.of());
    return !known.isEmpty() && known.stream().noneMatch(ApiResource::isNamespaced);
  }

  /** Returns the known kind that an unknown one differs from only in case, or by being plural. */
  Optional<String> likelyMeant(String kindSelector) {
    return KindSelector.parse(kindSelector)
        .filter(selector -> resolve(selector).isEmpty())
        .flatMap(
            selector -> kinds.all().stream().filter(kind -> resembles(selector, kind)).findFirst())
        .map(ApiResource::kind);
  }

  private static boolean resembles(KindSelector selector, ApiResource kind) {
    String written = selector.kind().toString();
    return selector.group().matches(kind.group())
        && (written.equalsIgnoreCase(kind.kind()) || written.equalsIgnoreCase(kind.plural()));
  }

  private List<ApiResource> resolve(KindSelector selector) {
    return kinds.named(selector.kind().toString()).stream()
        .filter(kind -> selector.group().matches(kind.group()))
        .toList();
  }
}
