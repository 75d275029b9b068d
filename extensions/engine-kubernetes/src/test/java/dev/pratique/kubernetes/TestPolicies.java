package dev.pratique.kubernetes;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;

/** Writes small policies. */
public final class TestPolicies {
  public static final String DENY = "validate: {failureAction: Enforce, deny: {}}";

  private TestPolicies() {}

  public static String clusterPolicy(String name, String spec) {
    return "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: %s}\nspec:\n%s"
        .formatted(name, spec.indent(2));
  }

  /**
   * Returns a ClusterPolicy with one rule, given the inside of its {@code resources} and its body.
   */
  public static String oneRule(String name, String settings, String match, String body) {
    return clusterPolicy(
        name,
        "background: false\n%s\nrules:\n- {name: r, match: {any: [{resources: {%s}}]}, %s}"
            .formatted(settings, match, body));
  }

  /** Turns a ClusterPolicy into a Policy. */
  public static String in(String namespace, String clusterPolicy) {
    return clusterPolicy.replace(
        "kind: ClusterPolicy\nmetadata: {",
        "kind: Policy\nmetadata: {namespace: " + namespace + ", ");
  }

  public static PolicySet compile(String... policies) {
    return PolicyEngine.create()
        .compile(Manifests.text(String.join("---\n", policies)))
        .orElseThrow();
  }
}
