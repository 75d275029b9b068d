package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import org.jspecify.annotations.Nullable;

/**
 * Tells a resource that is gone from one that merely cannot be read, as when its version or kind is
 * no longer served. For one thread.
 */
final class Evidence {
  /**
   * What a lookup showed.
   *
   * @param stored the resource, in whatever version is served; null if it is gone or nobody knows
   */
  record Finding(@Nullable JsonNode stored, boolean isGone) {}

  private final BackgroundContext context;

  /** Deleting a CRD deletes its resources first, and afterwards only a watch can vouch for that. */
  private final Cache<ResourceId, Boolean> seenDeleted =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  Evidence(BackgroundContext context) {
    this.context = context;
  }

  void watched(ResourceId id, boolean deleted) {
    seenDeleted.put(id, deleted);
  }

  Finding look(Ref ref) {
    try {
      JsonNode stored = context.resources().findInAnyVersion(ref).orElse(null);
      return new Finding(stored, stored == null);
    } catch (ApiException e) {
      if (!e.isKindUnserved()) {
        throw e;
      }
      return new Finding(null, seenDeleted.asMap().getOrDefault(ResourceId.of(ref), false));
    }
  }

  boolean isGone(Ref ref) {
    return look(ref).isGone();
  }

  boolean isServed(Ref ref) {
    return context.catalog().find(ref.apiVersion(), ref.kind()).isPresent();
  }

  /**
   * Returns whether a rule has been taken away. One that is broken has not, and nor has one whose
   * policy cannot be read, or is stored but yet to be compiled.
   */
  boolean isRemoved(RuleId rule) {
    PolicyId id = rule.policy();
    Policy policy = context.policies().find(id).orElse(null);
    if (policy != null) {
      return policy.rules().stream()
              .noneMatch(it -> it.name().equals(rule.name()) && it.type() == rule.type())
          && !context.policies().refused().containsKey(id.toString());
    }
    return context.policies().isRemoved(id)
        && (!context.policies().areStored()
            || isGone(new Ref(id.group() + "/v1", id.kind(), id.namespace(), id.name())));
  }
}
