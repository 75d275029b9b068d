package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import java.util.List;

/**
 * Reads stored resources. They have to carry {@code apiVersion} and {@code kind}, and are not
 * changed.
 */
public interface ResourceSource {
  /**
   * Returns one resource.
   *
   * @param namespace empty for a cluster-scoped kind
   */
  Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline);

  /**
   * Returns the resources of a kind; absent if there is no such kind.
   *
   * @param namespace empty for all namespaces, and for a cluster-scoped kind
   */
  Lookup<List<JsonNode>> list(String apiVersion, String kind, String namespace, Deadline deadline);
}
