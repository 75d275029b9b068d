package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Optional;

/**
 * Where a policy may act, and which kinds it can meet there.
 *
 * @param namespace the only namespace of a namespaced policy
 */
record PolicyBounds(Optional<String> namespace, KindCatalog kinds) {
  boolean isNamespaced() {
    return namespace.isPresent();
  }

  /** Reports a namespace that is stated, and is not the one of a namespaced policy. */
  void requireWithin(Field stated) {
    if (namespace.isPresent() && stated.hasContent() && !stated.text().equals(namespace.get())) {
      stated.error(
          Code.OUTSIDE_NAMESPACE,
          "a Policy cannot reach outside namespace `" + namespace.get() + "`",
          "use that namespace, or make it a ClusterPolicy");
    }
  }

  /** Returns false for a kind that is not known. */
  boolean isClusterScoped(String kindSelector) {
    List<ApiResource> known = KindSelector.parse(kindSelector).map(this::resolve).orElse(List.of());
    return !known.isEmpty() && known.stream().noneMatch(ApiResource::isNamespaced);
  }

  /** Returns false for a kind that is not known. */
  boolean isNamespacedKind(String kindSelector) {
    List<ApiResource> known = KindSelector.parse(kindSelector).map(this::resolve).orElse(List.of());
    return !known.isEmpty() && known.stream().allMatch(ApiResource::isNamespaced);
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
