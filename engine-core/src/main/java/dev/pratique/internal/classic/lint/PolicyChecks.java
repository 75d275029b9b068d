package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Toolchain;

/**
 * Reports what Kyverno refuses in a document of the group {@code kyverno.io}, unless the schema or
 * the compiler of that part does. What Kyverno's command line refuses is an error. What only its
 * webhook refuses, or what it warns about, is a warning.
 */
public final class PolicyChecks {
  private PolicyChecks() {}

  public static void check(Field document, Toolchain toolchain) {
    Field spec = document.get("spec");
    switch (document.get("kind").text()) {
      case "ClusterPolicy", "Policy" ->
          SpecChecks.check(spec, Reach.of(document, toolchain), toolchain);
      case "PolicyException" -> ExceptionChecks.check(spec, toolchain);
      case "ClusterCleanupPolicy", "CleanupPolicy" ->
          CleanupChecks.check(spec, Reach.of(document, toolchain));
      default -> {}
    }
  }

  /** Returns whether a policy has a variable that only a request with a user can fill. */
  public static boolean usesUserVariables(Field spec, Toolchain toolchain) {
    return VariableChecks.mentionsUser(spec.json(), toolchain.templates());
  }
}
