package dev.pratique.offline.internal.rule;

import dev.pratique.Policy;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.value.json.Json;

/** Where Kyverno's command line departs from a cluster, as each kind of policy declares it. */
public final class CommandLineHabits {
  private CommandLineHabits() {}

  public static boolean nullsUndescribedNamespace(Policy policy) {
    return !semantics(policy).seesMadeUpNamespacesOffline();
  }

  public static boolean showsTrackingLabels(Policy policy) {
    return semantics(policy).showsTrackingLabelsOffline();
  }

  /** The command line goes by the namespace that a policy states, even a cluster-wide one. */
  public static String nameOnCommandLine(Policy policy) {
    String stated = Json.text(policy.manifest().tree().path("metadata"), "namespace");
    return stated.isEmpty() ? policy.qualifiedName() : stated + "/" + policy.name();
  }

  private static Semantics semantics(Policy policy) {
    return ((CompiledPolicy) policy).semantics();
  }
}
