apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "pratique.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "pratique.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      priorityClassName: {{ .Values.priorityClassName | quote }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "pratique.selector" . | nindent 14 }}
      containers:
        - name: controller
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion | toString) | quote }}
          args:
            - --listen=:9443
            - --health-listen=:8080
            - --namespace={{ .Release.Namespace }}
            - --service={{ .Release.Name }}
            - --config-map={{ .Release.Name }}
            - --webhook-owner={{ .Release.Name }}:admission
            - --log-format={{ .Values.logFormat }}
            - --native-policies={{ .Values.nativePolicies }}
            {{- range .Values.excludeNamespaces }}
            - {{ print "--exclude-namespace=" . | quote }}
            {{- end }}
            {{- range .Values.exceptionNamespaces }}
            - {{ print "--exception-namespace=" . | quote }}
            {{- end }}
            {{- range .Values.args }}
            - {{ quote . }}
            {{- end }}
          env: {{ toJson .Values.env }}
          ports:
            - {name: webhooks, containerPort: 9443}
            - {name: health, containerPort: 8080}
          startupProbe:
            httpGet: {path: /livez, port: health}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /livez, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: {{ append .Values.volumeMounts (dict "name" "tmp" "mountPath" "/tmp") | toJson }}
      volumes: {{ append .Values.volumes (dict "name" "tmp" "emptyDir" dict) | toJson }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "pratique.selector" . | nindent 4 }}
  ports:
    - {name: webhooks, port: 443, targetPort: webhooks}
    - {name: metrics, port: 8080, targetPort: health}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
data:
  {{- range $key, $value := .Values.config }}
  {{ quote $key }}: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
  {{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "pratique.selector" . | nindent 6 }}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "pratique.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "pratique.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 9443, protocol: TCP}]
      from: {{ toJson .Values.networkPolicy.webhooksFrom }}
    - ports: [{port: 8080, protocol: TCP}]
      from: {{ toJson .Values.networkPolicy.metricsFrom }}
{{- end }}
