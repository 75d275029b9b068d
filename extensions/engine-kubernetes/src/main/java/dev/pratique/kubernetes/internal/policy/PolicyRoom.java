package dev.pratique.kubernetes.internal.policy;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The part of the heap for namespaced documents, which tenants write. Sizes are those of the parsed
 * documents; compiled, they take about three times as much. Thread-safe.
 */
final class PolicyRoom {
  /** The bytes of one document: the version in force, all that is held, and one that is queued. */
  private record Use(long inForce, long held, long waiting) {
    static final Use NONE = new Use(0, 0, 0);

    long bytes() {
      return Math.max(held, waiting);
    }
  }

  private final long heap;
  private final Map<PolicyId, Use> uses = new HashMap<>();
  private final Map<String, Long> byNamespace = new HashMap<>();
  private long total;

  PolicyRoom(long heap) {
    this.heap = heap;
  }

  /** Returns whether some version of a document has room. */
  synchronized boolean holds(PolicyId id) {
    return uses.containsKey(id);
  }

  /** Reserves room for a version that is to be compiled, or returns why there is none. */
  synchronized Optional<String> reserve(PolicyId id, long bytes) {
    Use use = uses.getOrDefault(id, Use.NONE);
    Optional<String> lack = lack(id, bytes);
    set(id, new Use(use.inForce(), use.held(), lack.isEmpty() ? bytes : 0));
    return lack;
  }

  /** Returns why a version would find no room, if it would not. */
  synchronized Optional<String> lack(PolicyId id, long bytes) {
    long used = uses.getOrDefault(id, Use.NONE).bytes();
    return id.namespace().isEmpty() || bytes <= used
        ? Optional.empty()
        : lack(id.namespace(), bytes - used);
  }

  private Optional<String> lack(String namespace, long growth) {
    long own = byNamespace.getOrDefault(namespace, 0L) + growth;
    if (own > heap / 10) {
      return Optional.of(exceeded("the namespace " + namespace, heap / 10));
    }
    // The last part is for namespaces that hold little, so that a few cannot shut out the rest.
    long limit = own > heap / 256 ? heap / 8 : heap / 6;
    return total + growth > limit
        ? Optional.of(exceeded("all namespaces", limit))
        : Optional.empty();
  }

  private static String exceeded(String whose, long limit) {
    return "the policies and exceptions of %s would take more than %s KiB of the controller's memory"
        .formatted(whose, limit >> 10);
  }

  /** Takes in that a version is now held, perhaps beside an earlier one that stays in force. */
  synchronized void settle(PolicyId id, long bytes, boolean keptPrevious) {
    Use use = uses.getOrDefault(id, Use.NONE);
    long waiting = use.waiting() == bytes ? 0 : use.waiting();
    set(
        id,
        keptPrevious
            ? new Use(use.inForce(), use.inForce() + bytes, waiting)
            : new Use(bytes, bytes, waiting));
  }

  /** Takes in that the version which was queued will not be compiled. */
  synchronized void cancel(PolicyId id) {
    Use use = uses.getOrDefault(id, Use.NONE);
    set(id, new Use(use.inForce(), use.held(), 0));
  }

  private void set(PolicyId id, Use use) {
    if (id.namespace().isEmpty()) {
      return;
    }
    Use before = use.equals(Use.NONE) ? uses.remove(id) : uses.put(id, use);
    long growth = use.bytes() - (before == null ? 0 : before.bytes());
    total += growth;
    byNamespace.merge(id.namespace(), growth, Long::sum);
    byNamespace.remove(id.namespace(), 0L);
  }
}
