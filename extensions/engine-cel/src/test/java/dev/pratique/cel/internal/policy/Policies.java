package dev.pratique.cel.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.source.InMemoryCluster;
import java.util.List;

/** Short ways to write the policies and resources of a test. */
final class Policies {
  static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop, labels: {tier: front}}
      spec:
        containers:
        - {name: app, image: "app:1", args: [serve], ports: [{containerPort: 80, protocol: TCP}]}
        - {name: log, image: "log:1"}
      """;
  static final String TEMPLATE =
      "{metadata: {labels: {tier: pod}}, spec: {containers: [{name: app, image: 'app:1'}]}}";
  static final String DEPLOYMENT =
      "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {tier: own}}, spec: {replicas: 2, template: "
          + TEMPLATE
          + "}}";
  static final String CRON_JOB =
      "{apiVersion: batch/v1, kind: CronJob, metadata: {name: web, namespace: shop}, spec: {jobTemplate: {spec: {template: "
          + TEMPLATE
          + "}}}}";
  static final String STORED =
      """
      {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {stage: prod}}}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: one, namespace: shop, uid: u1, resourceVersion: "7", labels: {use: limit}, ownerReferences: [{name: o}]}
      data: {most: "1"}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: five, namespace: shop, labels: {use: limit}}, data: {most: "5"}}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: bank}, data: {most: "9"}}
      """;

  private Policies() {}

  /**
   * Returns policy {@code p} with this spec, from line 5 on; a namespaced one is in {@code shop}.
   */
  static String document(String kind, String spec) {
    return """
        apiVersion: %s
        kind: %s
        metadata: {name: p%s}
        spec:
        """
            .formatted(
                kind.contains("Admission")
                    ? "admissionregistration.k8s.io/v1beta1"
                    : "policies.kyverno.io/v1",
                kind,
                kind.startsWith("Namespaced") ? ", namespace: shop" : "")
        + spec.indent(2)
        + "---\n";
  }

  /** Returns a policy for Pods with these further fields, from line 6 on. */
  static String forPods(String kind, String fields) {
    return document(
        kind, "matchConstraints: {resourceRules: [" + rule("", "pods") + "]}\n" + fields);
  }

  static String rule(String group, String resource) {
    return "{apiGroups: ['%s'], apiVersions: [v1], operations: ['*'], resources: ['%s']}"
        .formatted(group, resource);
  }

  static PolicySet compile(String policies) {
    return compile(
        PolicyEngine.builder().sources(InMemoryCluster.of(Manifests.text("stored.yaml", STORED))),
        policies);
  }

  static PolicySet compile(PolicyEngine.Builder engine, String policies) {
    return engine.build().compile(Manifests.text("policy.yaml", policies)).orElseThrow();
  }

  static Decision decide(String policies, String resource) {
    return compile(policies).evaluate(Request.create(resource));
  }

  /** Returns each result as {@code STATUS message}. */
  static List<String> results(Decision decision) {
    return decision.results().stream()
        .map(result -> (result.status() + " " + result.message()).strip())
        .toList();
  }

  static List<String> results(String policies, String resource) {
    return results(decide(policies, resource));
  }

  static JsonNode yaml(String text) {
    return Request.payload(text).resource();
  }
}
