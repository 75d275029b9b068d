apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: registries}
spec:
  rules:
  - name: allowed
    match: {any: [{resources: {kinds: [Pod]}}]}
    context:
    - name: settings
      configMap: {name: settings, namespace: platform}
    validate:
      failureAction: Enforce
      message: Use {{ settings.data.registry }}.
      pattern:
        spec:
          containers:
          - image: "{{ settings.data.registry }}/*"
