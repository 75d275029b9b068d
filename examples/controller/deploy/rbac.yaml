apiVersion: v1
kind: Namespace
metadata:
  name: pratique
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: pratique, namespace: pratique}
---
# The certificate, the reconcilers' state and pull secrets. No other namespace's Secrets can be read.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: pratique, namespace: pratique}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [pratique]
    verbs: [get, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: pratique, namespace: pratique}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pratique}
subjects: [{kind: ServiceAccount, name: pratique, namespace: pratique}]
---
# What admission needs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "pratique:admission"}
rules:
  - apiGroups: [kyverno.io]
    resources: [clusterpolicies, policies, policyexceptions, clustercleanuppolicies, cleanuppolicies, globalcontextentries]
    verbs: [get, list, watch]
  - apiGroups: [kyverno.io]
    resources: [clusterpolicies/status, policies/status, clustercleanuppolicies/status, cleanuppolicies/status, globalcontextentries/status]
    verbs: [patch]
  - apiGroups: [policies.kyverno.io]
    resources:
      - policyexceptions
      - validatingpolicies
      - mutatingpolicies
      - generatingpolicies
      - deletingpolicies
      - imagevalidatingpolicies
      - namespacedvalidatingpolicies
      - namespacedmutatingpolicies
      - namespacedgeneratingpolicies
      - namespaceddeletingpolicies
      - namespacedimagevalidatingpolicies
    verbs: [get, list, watch]
  - apiGroups: [policies.kyverno.io]
    resources:
      - validatingpolicies/status
      - mutatingpolicies/status
      - generatingpolicies/status
      - deletingpolicies/status
      - imagevalidatingpolicies/status
      - namespacedvalidatingpolicies/status
      - namespacedmutatingpolicies/status
      - namespacedgeneratingpolicies/status
      - namespaceddeletingpolicies/status
      - namespacedimagevalidatingpolicies/status
    verbs: [patch]
  # RBAC cannot confine `create` to a name.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [pratique, pratique-extra]
    verbs: [get, list, watch, update]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [namespaces, configmaps]
    verbs: [get, list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, clusterrolebindings]
    verbs: [get, list, watch]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "pratique:admission"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "pratique:admission"}
subjects: [{kind: ServiceAccount, name: pratique, namespace: pratique}]
---
# What reports and the usual generate rules need. For any other kind that a policy scans, generates,
# mutates or cleans up, bind a role of your own.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "pratique:background"}
rules:
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    verbs: [get, list, create, update, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, patch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings, mutatingadmissionpolicies, mutatingadmissionpolicybindings]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods, replicationcontrollers, services, serviceaccounts, persistentvolumeclaims]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, resourcequotas, limitranges]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "pratique:background"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "pratique:background"}
subjects: [{kind: ServiceAccount, name: pratique, namespace: pratique}]
