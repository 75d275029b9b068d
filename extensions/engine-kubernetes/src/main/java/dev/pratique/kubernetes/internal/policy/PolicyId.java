package dev.pratique.kubernetes.internal.policy;

import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.client.Ref;

/** Names a policy, or another document that the engine compiles, whatever its version. */
public record PolicyId(String group, String kind, String namespace, String name) {
  public static PolicyId of(Ref ref) {
    String group = ref.apiVersion().substring(0, Math.max(0, ref.apiVersion().indexOf('/')));
    return new PolicyId(group, ref.kind(), ref.namespace(), ref.name());
  }

  public static PolicyId of(Policy policy) {
    return of(Ref.of(policy.manifest().tree()));
  }

  boolean isException() {
    return kind.equals("PolicyException");
  }

  String key() {
    return group + "/" + this;
  }

  @Override
  public String toString() {
    return kind + "/" + (namespace.isEmpty() ? name : namespace + "/" + name);
  }
}
