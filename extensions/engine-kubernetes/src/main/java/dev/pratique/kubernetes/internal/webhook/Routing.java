package dev.pratique.kubernetes.internal.webhook;

import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.policy.Policies;
import org.jspecify.annotations.Nullable;

/** Says which policies a webhook serves, without reading each one's spec for every request. */
public final class Routing {
  private record Known(PolicySet policies, boolean allShare) {}

  private final Policies policies;
  private volatile @Nullable Known known;

  public Routing(Policies policies) {
    this.policies = policies;
  }

  public boolean serves(Route route, Policy policy) {
    return policy.failurePolicy() == route.failurePolicy()
        && ((route.policy().isEmpty() && allShare())
            || Route.ownName(policy).equals(route.policy()));
  }

  private boolean allShare() {
    PolicySet current = policies.current();
    Known last = known;
    if (last == null || !last.policies().equals(current)) {
      last =
          new Known(
              current, current.policies().stream().allMatch(it -> Route.ownName(it).isEmpty()));
      known = last;
    }
    return last.allShare();
  }
}
