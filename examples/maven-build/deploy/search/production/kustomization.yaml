namespace: production
resources:
- ../base
images:
- {name: registry.example/search, newTag: "3.0"}
patches:
- path: replicas.yaml
