# Ten mutations of a Pod: merges with anchors and variables, loops and JSON Patches.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: cost-centre}
spec:
  rules:
  - name: cost-centre
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        metadata: {labels: {+(cost-centre): shared}}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: origin}
spec:
  rules:
  - name: origin
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        metadata: {annotations: {example.com/origin: "{{ request.object.kind }}/{{ request.object.metadata.name }}"}}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: no-service-links}
spec:
  rules:
  - name: no-service-links
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        spec: {+(enableServiceLinks): false}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: pod-group}
spec:
  rules:
  - name: pod-group
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        spec: {securityContext: {+(fsGroup): 2000, +(runAsGroup): 2000}}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: pull-secret}
spec:
  rules:
  - name: pull-secret
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        spec: {imagePullSecrets: [{name: mirror}]}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: pull-policy}
spec:
  rules:
  - name: pull-policy
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        spec:
          containers: [{(image): "registry.example.com/*", imagePullPolicy: Always}]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: container-group}
spec:
  rules:
  - name: container-group
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchStrategicMerge:
        spec:
          containers: [{(name): "*", securityContext: {+(runAsGroup): 2000}}]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: time-zone}
spec:
  rules:
  - name: time-zone
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      foreach:
      - list: request.object.spec.containers
        patchStrategicMerge:
          spec:
            containers: [{name: "{{ element.name }}", env: [{name: TZ, value: UTC}]}]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: mirror}
spec:
  rules:
  - name: mirror
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      foreach:
      - list: request.object.spec.containers
        patchesJson6902: |-
          - op: replace
            path: /spec/containers/{{ elementIndex }}/image
            value: "{{ replace(element.image, 'registry.example.com', 'mirror.example.com', `1`) }}"
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: spot-nodes}
spec:
  rules:
  - name: spot-nodes
    match: {any: [{resources: {kinds: [Pod]}}]}
    mutate:
      patchesJson6902: |-
        - op: add
          path: /spec/nodeSelector
          value: {example.com/capacity: spot}
