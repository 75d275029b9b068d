apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: workloads
spec:
  rules:
    - name: no-latest
      match:
        any:
          - resources:
              kinds: [Pod]
      validate:
        failureAction: Enforce
        message: Name a version in place of `latest`.
        pattern:
          spec:
            containers:
              - image: "!*:latest"
    - name: no-token
      match:
        any:
          - resources:
              kinds: [Pod]
      mutate:
        patchStrategicMerge:
          spec:
            +(automountServiceAccountToken): false
