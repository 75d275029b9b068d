package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.OptionalInt;

/** What a policy asks of the webhook that serves it. Immutable. */
@Incubating
public interface WebhookSettings {
  /** Returns what Kyverno's webhook names start with for this kind, such as {@code vpol}. */
  default String family() {
    return "";
  }

  /**
   * Returns whether the policy has to be called on its own, because a MutatingAdmissionPolicy may
   * take its place and a shared webhook would then apply it a second time.
   */
  default boolean standsAlone() {
    return false;
  }

  /** Returns how many seconds the API server should wait, if the policy says. */
  default OptionalInt timeoutSeconds() {
    return OptionalInt.empty();
  }

  /**
   * Returns the match conditions that hold for the whole policy and that the API server can test.
   */
  default JsonNode matchConditions() {
    return MissingNode.getInstance();
  }

  /** Returns the namespace selector, if one holds for all the policy's rules. */
  default JsonNode namespaceSelector() {
    return MissingNode.getInstance();
  }

  /** Returns the object selector, if one holds for all the policy's rules. */
  default JsonNode objectSelector() {
    return MissingNode.getInstance();
  }
}
