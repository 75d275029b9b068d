package dev.pratique.controller;

import java.util.Locale;

/** A namespaced custom kind with any content, which the controller may read and write. */
record CustomKind(String kind) {
  private static final String GROUP = "example.test";

  /** Defines the kind in versions {@code v1} and {@code v2}. */
  CustomKind install(TestCluster cluster) {
    define(cluster, true);
    cluster.plane.apply(
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: %1$s}
        rules: [{apiGroups: [%2$s], resources: [%1$s], verbs: ['*']}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: %1$s}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
        subjects: [{kind: ServiceAccount, name: pratique, namespace: pratique}]
        """
            .formatted(plural(), GROUP));
    cluster.await("the kind " + kind, () -> cluster.has(path("v1", "default")));
    return this;
  }

  void retireV1(TestCluster cluster) {
    define(cluster, false);
    cluster.await(
        "v1 to go",
        () -> cluster.plane.run("", "get", "--raw", path("v1", "default")).exitCode() != 0);
  }

  private void define(TestCluster cluster, boolean servesV1) {
    cluster.plane.apply(
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %1$s.%2$s}
        spec:
          group: %2$s
          scope: Namespaced
          names: {kind: %3$s, plural: %1$s}
          versions:
            - {name: v1, served: %4$s, storage: false, %5$s}
            - {name: v2, served: true, storage: true, %5$s}
        """
            .formatted(
                plural(),
                GROUP,
                kind,
                servesV1,
                "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}"));
    cluster.plane.kubectl("wait", "--for=condition=Established", "crd/" + plural() + "." + GROUP);
  }

  String path(String version, String namespace) {
    return "/apis/%s/%s/namespaces/%s/%s".formatted(GROUP, version, namespace, plural());
  }

  /** Returns a resource in {@code v1}, given its labels and its {@code spec} as JSON. */
  String json(String name, String labels, String spec) {
    return """
        {"apiVersion": "%s/v1", "kind": "%s", "metadata": {"name": "%s", "labels": %s}, "spec": %s}"""
        .formatted(GROUP, kind, name, labels, spec);
  }

  private String plural() {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }
}
