package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;

/** Serves {@code configMap} context entries. */
@FunctionalInterface
public interface ConfigMapSource {
  /** Returns the whole ConfigMap, of which policies read {@code data} and {@code metadata}. */
  Lookup<JsonNode> get(String namespace, String name, Deadline deadline);
}
