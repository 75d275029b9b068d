{{- /* These have no schemas: the controller checks each policy when it is applied. */}}
{{- if .Values.crds.install }}
{{- range $group, $kinds := .Files.Get "kinds.yaml" | fromYaml }}
{{- range $it := $kinds }}
{{- $plural := print (regexReplaceAll "y$" (lower $it.kind) "ie") "s" }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: {{ $plural }}.{{ $group }}
  annotations:
    # Deleting a definition would delete every policy of its kind.
    helm.sh/resource-policy: keep
spec:
  group: {{ $group }}
  scope: {{ $it.scope }}
  names: {kind: {{ $it.kind }}, plural: {{ $plural }}, shortNames: [{{ $it.short | default "" }}]}
  versions:
    {{- range $index, $version := $it.versions }}
    - name: {{ $version }}
      served: true
      storage: {{ eq $index 0 }}
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
