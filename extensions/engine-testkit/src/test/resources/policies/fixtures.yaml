apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: fixtures
spec:
  rules:
    - name: read-each
      match:
        any:
          - resources:
              kinds: [Pod]
              namespaceSelector: {matchLabels: {env: prod}}
      context:
        - {name: limits, configMap: {namespace: kyverno, name: limits}}
        - {name: teams, configMap: {namespace: shop, name: teams}}
        - {name: nodes, apiCall: {urlPath: /apis/metrics.k8s.io/v1beta1/nodes}}
      validate:
        message: >-
          {{ limits.data.memory }} {{ teams.data.web }} {{ length(nodes.items) }}
          {{ time_now_utc() }} {{ owner_of('web') }}
        deny: {}
