package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;

/** Serves Namespace objects, for namespace selectors and CEL's {@code namespaceObject}. */
@FunctionalInterface
public interface NamespaceSource {
  /** Returns the Namespace. If it is absent, a rule that selects by its labels is an error. */
  Lookup<JsonNode> get(String name, Deadline deadline);
}
