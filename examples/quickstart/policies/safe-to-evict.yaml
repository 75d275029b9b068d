apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: safe-to-evict
spec:
  rules:
    - name: annotate
      match:
        any:
          - resources:
              kinds: [Pod]
      exclude:
        any:
          - resources:
              namespaces: [kube-system]
      mutate:
        patchStrategicMerge:
          metadata:
            annotations:
              +(cluster-autoscaler.kubernetes.io/safe-to-evict): "true"
