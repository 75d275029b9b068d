package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** A resource, other than the requested one, that a rule wants created or changed. Immutable. */
public interface ResourceChange {
  /** Returns the rule, whose {@link Rule#type} tells generation from mutation. */
  Rule rule();

  /**
   * Returns the resource as it should be. A generated one carries Kyverno's labels. It shares
   * subtrees with the compiled policy, so take a {@code deepCopy()} before changing it.
   */
  JsonNode desired();

  /** Returns the stored target that a mutation started from; nothing for a generated resource. */
  Optional<JsonNode> original();

  /**
   * Returns the subresource that a mutation has to be written to; empty for the resource itself.
   */
  String subresource();

  /**
   * Returns the stored resource whose {@link #subresource} is written. For {@code scale}, {@link
   * #desired} is a {@code Scale}, and only this tells of what.
   */
  default Optional<JsonNode> parent() {
    return Optional.empty();
  }

  /** Returns the resource that a generated one is a copy of. */
  Optional<JsonNode> cloneSource();

  /**
   * Returns whether a generated resource is to be kept as desired, and deleted with its trigger.
   */
  boolean synchronize();

  /** Returns whether a generated resource stays when its policy or rule is removed. */
  boolean outlivesPolicy();
}
