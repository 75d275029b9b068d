apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: platform}
data: {registry: registry.example}
