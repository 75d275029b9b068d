package dev.pratique.internal.extension.match;

import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether a rule is about a request, and tells the trace which clause decided. Immutable.
 */
public interface Matcher {
  boolean matches(Subject subject);

  /** Returns the kinds that can match. The index and the webhook configurations rely on this. */
  List<KindTrigger> triggers();

  /** Returns the triggers without those that were added for Pod controllers. */
  default List<KindTrigger> writtenTriggers() {
    return triggers();
  }

  /**
   * Returns the only namespaces that can match, if they are a fixed few; a Namespace counts as
   * being in itself.
   */
  default Optional<Set<String>> namespaces() {
    return Optional.empty();
  }

  /**
   * Returns whether every request without a subresource matches if its operation, group, version
   * and kind are the sample's. The sample is one that a trigger names.
   */
  default boolean matchesAllLike(Subject sample) {
    return false;
  }

  /** Returns whether the answer depends on who asks. */
  default boolean dependsOnUser() {
    return false;
  }
}
