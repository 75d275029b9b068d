package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;

/** Serves {@code configMap} context entries. */
@FunctionalInterface
public interface ConfigMapSource {
  /**
   * Returns the ConfigMap. Policies read its {@code data} and {@code metadata}, so those will do.
   */
  Lookup<JsonNode> get(String namespace, String name, Deadline deadline);
}
