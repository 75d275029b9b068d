package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.Request;
import java.util.Map;

/**
 * A request, and what the cluster holds when it is made.
 *
 * @param stored a resource for each plural that is looked up, and global data by name
 */
public record Probe(
    Request request, JsonNode namespaceLabels, Map<String, JsonNode> stored, boolean hasNull) {
  /** Returns whether a file with just the resource stands for all of it. */
  public boolean needsOnlyItsResource() {
    return request.operation() == Operation.CREATE
        && request.user().isEmpty()
        && request.subresource().isEmpty()
        && stored.isEmpty()
        && namespaceLabels.isEmpty();
  }
}
