apiVersion: cli.kyverno.io/v1alpha1
kind: Test
metadata:
  name: workloads
policies:
  - ../policies
resources:
  - ../manifests/workloads.yaml
results:
  - policy: memory-limit
    rule: at-most-2gi
    kind: Deployment
    resources: [search]
    result: fail
  - policy: require-limits
    rule: cpu-and-memory
    kind: Pod
    resources: [web]
    result: pass
  - policy: safe-to-evict
    rule: annotate
    kind: Pod
    resources: [kube-system/dns]
    result: skip
