package dev.pratique.controller;

import java.util.List;

/** The {@code spec} of policies that several tests use. */
final class Specs {
  private Specs() {}

  static String memoryLimit(String namespace) {
    return """
        rules:
          - name: at-most-1gi
            match: {any: [{resources: {kinds: [Pod], namespaces: [%s]}}]}
            validate:
              failureAction: Enforce
              message: Memory is limited to 1Gi.
              pattern: {spec: {containers: [{resources: {limits: {memory: "<=1Gi"}}}]}}
        """
        .formatted(namespace);
  }

  static String sidecar(String namespace) {
    return """
        rules:
          - name: inject
            match: {any: [{resources: {kinds: [Pod], namespaces: [%s], operations: [CREATE]}}]}
            mutate:
              patchStrategicMerge:
                spec:
                  containers: [{name: proxy, image: "proxy:1", resources: {limits: {memory: 64Mi}}}]
        """
        .formatted(namespace);
  }

  /** Gives each namespace with a label a synchronized NetworkPolicy that names its creator. */
  static String defaultDeny(String label) {
    return """
        background: false
        rules:
          - name: deny-all
            match: {any: [{resources: {kinds: [Namespace], selector: {matchLabels: {%s: "yes"}}}}]}
            generate:
              apiVersion: networking.k8s.io/v1
              kind: NetworkPolicy
              name: default-deny
              namespace: "{{ request.object.metadata.name }}"
              synchronize: true
              data:
                metadata: {labels: {creator: "{{ request.userInfo.username }}"}}
                spec: {podSelector: {}, policyTypes: [Ingress, Egress]}
        """
        .formatted(label);
  }

  static String defaultDenyIn(String namespace) {
    return "/apis/networking.k8s.io/v1/namespaces/" + namespace + "/networkpolicies/default-deny";
  }

  /** Gives each namespace with a label a ConfigMap with a random name, so a second run shows. */
  static String receipt(String label, String failurePolicy) {
    return """
        webhookConfiguration: {failurePolicy: %s}
        rules:
          - name: receipt
            match: {any: [{resources: {kinds: [Namespace], operations: [CREATE], selector: {matchLabels: {%s: "yes"}}}}]}
            generate:
              apiVersion: v1
              kind: ConfigMap
              name: "receipt-{{ random('[a-z]{12}') }}"
              namespace: "{{ request.object.metadata.name }}"
              data:
                metadata: {labels: {receipt: %s}}
        """
        .formatted(failurePolicy, label, label);
  }

  /** Returns the namespace of each receipt. */
  static List<String> receipts(TestCluster cluster, String label) {
    return cluster
        .get("/api/v1/configmaps?labelSelector=receipt%3D" + label)
        .findValuesAsText("namespace");
  }
}
