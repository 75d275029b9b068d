package dev.pratique.kubernetes.internal.background;

import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.spi.ApiResource;

/** Names a resource in whatever version it is served. */
public record ResourceId(String group, String kind, String namespace, String name) {
  public static ResourceId of(Ref ref) {
    String group = ref.apiVersion().substring(0, Math.max(0, ref.apiVersion().indexOf('/')));
    return new ResourceId(group, ref.kind(), ref.namespace(), ref.name());
  }

  public boolean hasKind(ApiResource resource) {
    return kind.equals(resource.kind()) && group.equals(resource.group());
  }
}
