package dev.pratique.spi;

import java.util.List;

/** Names the kinds that a cluster serves. Those of Kubernetes itself are known without it. */
@FunctionalInterface
public interface KindDiscovery {
  /**
   * Returns the kinds, without blocking. The engine indexes the list, so return the same instance
   * until something changes. Put the preferred version of a kind first.
   */
  List<ApiResource> resources();
}
