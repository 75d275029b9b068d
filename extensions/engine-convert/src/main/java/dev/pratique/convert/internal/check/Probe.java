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
    Request request, JsonNode namespaceLabels, Map<String, JsonNode> stored, Fit fit) {
  /**
   * How likely a cluster is to send the request, which decides how alike the answers have to be.
   */
  public enum Fit {
    VALID,
    /** An error may stand for a failure. */
    WITH_NULL,
    /** A field of a custom kind has an unexpected type, and the conversion may be stricter. */
    OTHER_TYPE
  }

  /** Returns whether a file with just the resource stands for all of it. */
  public boolean needsOnlyItsResource() {
    return request.operation() == Operation.CREATE
        && request.user().isEmpty()
        && request.subresource().isEmpty()
        && stored.isEmpty()
        && namespaceLabels.isEmpty();
  }
}
