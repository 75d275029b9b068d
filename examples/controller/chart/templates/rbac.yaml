apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccountAnnotations }}
---
# No other namespace's Secrets can be read.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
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
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ .Release.Name | quote }}}
{{ include "pratique.subjects" . }}
---
# It owns the webhook configurations, so that they go when the release is uninstalled.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ .Release.Name }}:admission"}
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
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: ["{{ .Release.Name }}:admission"]
    verbs: [get]
  # Some clusters let only those who may delete a resource give it an owner.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [pratique, pratique-extra]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "{{ .Release.Name }}:background"}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {pratique.dev/aggregate-to-controller: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ .Release.Name }}:background:usual"
  labels: {pratique.dev/aggregate-to-controller: "true"}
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
  {{- with .Values.rbac.extraRules }}{{ toYaml . | nindent 2 }}{{ end }}
{{- range list "admission" "background" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "{{ $.Release.Name }}:{{ . }}"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "{{ $.Release.Name }}:{{ . }}"}
{{ include "pratique.subjects" $ }}
{{- end }}
{{- if .Values.rbac.aggregateToView }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "{{ .Release.Name }}:view"
  labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}
rules:
  - apiGroups: [kyverno.io]
    resources: [policies, cleanuppolicies, policyexceptions]
    verbs: [get, list, watch]
  - apiGroups: [policies.kyverno.io]
    resources:
      - policyexceptions
      - namespacedvalidatingpolicies
      - namespacedmutatingpolicies
      - namespacedgeneratingpolicies
      - namespaceddeletingpolicies
      - namespacedimagevalidatingpolicies
    verbs: [get, list, watch]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports]
    verbs: [get, list, watch]
{{- end }}
