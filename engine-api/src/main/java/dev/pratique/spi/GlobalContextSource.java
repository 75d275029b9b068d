package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;

/** Serves {@code globalReference} context entries and CEL's {@code globalContext}. */
@FunctionalInterface
public interface GlobalContextSource {
  /** Returns the data of an entry, or of a projection if the name is {@code entry.projection}. */
  Lookup<JsonNode> get(String name, Deadline deadline);
}
