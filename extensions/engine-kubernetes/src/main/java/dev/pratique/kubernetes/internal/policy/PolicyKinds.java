package dev.pratique.kubernetes.internal.policy;

import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.spi.ApiResource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The custom resources that the engine compiles. */
public final class PolicyKinds {
  static final String CLASSIC = "kyverno.io";
  private static final String CEL = "policies.kyverno.io";
  private static final Set<String> CLASSIC_KINDS =
      Set.of(
          "ClusterPolicy",
          "Policy",
          "PolicyException",
          "ClusterCleanupPolicy",
          "CleanupPolicy",
          "GlobalContextEntry");

  private PolicyKinds() {}

  /** Returns whether discovery may be hiding some, for the moment. */
  static boolean areUncertain(Catalog catalog) {
    return catalog.unavailable().stream()
        .anyMatch(version -> version.startsWith(CLASSIC + "/") || version.startsWith(CEL + "/"));
  }

  /** Returns those that a cluster serves, each in its preferred version. */
  public static List<ApiResource> in(Catalog catalog) {
    Set<String> seen = new HashSet<>();
    return catalog.resources().stream()
        .filter(
            it ->
                it.group().equals(CEL)
                    || (it.group().equals(CLASSIC) && CLASSIC_KINDS.contains(it.kind())))
        .filter(it -> seen.add(it.group() + "/" + it.kind()))
        .toList();
  }
}
