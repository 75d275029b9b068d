package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.Set;

/**
 * What a namespaced policy may do with the controller's rights, which its author need not have. It
 * writes only inside its namespace, generates over nothing that it did not make, and leaves alone
 * what an administrator has put there to constrain the namespace.
 */
public final class NamespaceBoundary {
  /** What Kyverno's labels on generated resources begin with. */
  public static final String GENERATED = "generate.kyverno.io/";

  /** Kubernetes' own {@code admin} role lets a tenant read these, but not write them. */
  private static final Set<String> CONSTRAINTS = Set.of("ResourceQuota", "LimitRange");

  private NamespaceBoundary() {}

  /** A write that the policy must not make, so that trying again is of no use. */
  public static final class Crossed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Crossed(Ref ref, String reason) {
      super("a namespaced policy leaves " + ref + " alone: " + reason);
    }
  }

  /** Throws unless the policy may create a resource there. */
  public static void requireInside(Policy policy, Ref ref) {
    if (policy.namespace().filter(home -> !home.equals(ref.namespace())).isPresent()) {
      throw new Crossed(ref, "it is outside the policy's namespace");
    }
  }

  /** Throws unless the policy may treat a stored resource as one that it generated. */
  public static void requireMayAdopt(Policy policy, JsonNode stored) {
    if (policy.namespace().isPresent() && !isMadeBy(policy, stored)) {
      throw new Crossed(Ref.of(stored), "the policy did not make it");
    }
  }

  /** Throws unless the policy may mutate or clean up a stored resource. */
  public static void requireMayChange(Policy policy, JsonNode stored) {
    Ref ref = Ref.of(stored);
    requireInside(policy, ref);
    if (policy.namespace().isEmpty() || isMadeBy(policy, stored)) {
      return;
    }
    if (ref.apiVersion().equals("v1") && CONSTRAINTS.contains(ref.kind())) {
      throw new Crossed(ref, "it limits the namespace, and the policy did not make it");
    }
    if (isGenerated(stored) && Trees.label(stored, GENERATED + "policy-namespace").isEmpty()) {
      throw new Crossed(ref, "a cluster-wide policy made it");
    }
  }

  public static boolean isGenerated(JsonNode resource) {
    return !Trees.label(resource, GENERATED + "policy-name").isEmpty();
  }

  private static boolean isMadeBy(Policy policy, JsonNode stored) {
    return Trees.label(stored, GENERATED + "policy-name")
            .equals(ResourceNames.labelValue(policy.name()))
        && Trees.label(stored, GENERATED + "policy-namespace")
            .equals(policy.namespace().orElse(""));
  }
}
