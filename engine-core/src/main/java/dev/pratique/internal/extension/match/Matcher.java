package dev.pratique.internal.extension.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
   * Returns what is left to decide for a request that has no subresource, and whose operation,
   * group, version and kind are the sample's; null if that cannot be put simply. The sample is one
   * that a trigger names.
   */
  default @Nullable Remainder remainderFor(Subject sample) {
    return null;
  }

  /** Matchers that leave equal remainders give the same answer. */
  record Remainder(@Nullable JsonNode namespaceSelector) {
    public static final Remainder NOTHING = new Remainder(null);
  }

  /** Returns whether the answer depends on who asks. */
  default boolean dependsOnUser() {
    return false;
  }
}
