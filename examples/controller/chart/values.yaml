image:
  # Where you pushed the image that the Maven build makes.
  repository: pratique-controller
  # The chart's appVersion if empty.
  tag: ""
  pullSecrets: []

replicas: 2
resources:
  requests: {cpu: 250m, memory: 512Mi}
  limits: {memory: 512Mi}
priorityClassName: ""
nodeSelector: {}
tolerations: []
podLabels: {}
podAnnotations: {}
# For example a cloud identity, with which registries and key services are read.
serviceAccountAnnotations: {}
env: []
volumes: []
volumeMounts: []

# text or json.
logFormat: text
# Namespaces that no webhook covers, beside the release's own and kube-system.
excludeNamespaces: []
# Namespaces whose PolicyExceptions reach the whole cluster, beside the release's own.
exceptionNamespaces: []
# Whether policies that ask for it become Kubernetes' own admission policies.
nativePolicies: true
# Further flags of the controller.
args: []

# The data of Kyverno's ConfigMap, such as resourceFilters. Changes need no restart.
config: {}

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: true
  # Who may call the webhooks, as NetworkPolicy peers. Anyone may if the list is empty, because
  # only you know the addresses of your API servers.
  webhooksFrom: []
  # Who may read the metrics. Anyone may if the list is empty.
  metricsFrom: []

rbac:
  # Rules for the further kinds that your policies scan, generate, mutate or clean up. A ClusterRole
  # with the label pratique.dev/aggregate-to-controller: "true" does the same.
  extraRules: []
  # Lets those who have Kubernetes' view, edit or admin role read the policies and reports of their namespaces.
  aggregateToView: true

crds:
  # Installs definitions of the policy and report kinds, for a cluster that has never had Kyverno.
  install: false
