apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: internal-services
  annotations:
    policies.kyverno.io/severity: medium
spec:
  validationActions: [Deny]
  matchConstraints:
    resourceRules:
    - apiGroups: [""]
      apiVersions: [v1]
      operations: [CREATE, UPDATE]
      resources: [services]
  validations:
  # A Service that states no type passes, since the API server fills it in.
  - expression: object.spec.type == 'ClusterIP'
    message: A Service is reached through the gateway.
