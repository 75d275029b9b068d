apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: memory-limit
spec:
  rules:
    - name: at-most-2gi
      match:
        any:
          - resources:
              kinds: [Pod]
      validate:
        failureAction: Enforce
        message: A container may use at most 2Gi of memory.
        pattern:
          spec:
            containers:
              - =(resources):
                  =(limits):
                    =(memory): "<=2Gi"
