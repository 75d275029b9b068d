apiVersion: v1
kind: Pod
metadata:
  labels: {app: web, tier: front, app.kubernetes.io/version: 1.4.2}
  annotations: {owner: shop-team, example.com/ttl: 90m}
spec:
  serviceAccountName: web
  terminationGracePeriodSeconds: 30
  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
  containers:
  - name: web
    image: shop/web:1.4.2
    imagePullPolicy: Always
    args: [--port, "8080"]
    ports: [{containerPort: 8080, name: http, protocol: TCP}]
    env: [{name: MODE, value: live}, {name: WORKERS, value: "4"}]
    resources: {requests: {cpu: 250m, memory: 128Mi}, limits: {cpu: 1, memory: 1Gi}}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
    volumeMounts: [{name: cache, mountPath: /cache}]
  - name: proxy
    image: proxy:latest
    resources: {limits: {cpu: 0.5, memory: 64Mi}}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
  volumes: [{name: cache, emptyDir: {sizeLimit: 2Gi}}]
---
apiVersion: v1
kind: Pod
metadata:
  labels: {app: agent, critical: "true"}
spec:
  hostNetwork: true
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: [{key: dedicated, operator: Exists, effect: NoSchedule}]
  imagePullSecrets: [{name: pull}]
  initContainers:
  - {name: setup, image: tools/setup, securityContext: {privileged: true, runAsUser: 0}}
  containers:
  - name: agent
    image: ops/agent:v2
    imagePullPolicy: IfNotPresent
    ports: [{containerPort: 9100, hostPort: 9100, protocol: TCP}, {containerPort: 53, protocol: UDP}]
    env: [{name: MODE, value: debug}]
    resources: {requests: {cpu: "2", memory: 500M}}
    securityContext: {capabilities: {add: [NET_ADMIN, CHOWN]}}
    volumeMounts: [{name: logs, mountPath: /logs, readOnly: true}, {name: settings, mountPath: /etc/agent}]
  volumes:
  - {name: logs, hostPath: {path: /var/log}}
  - {name: settings, configMap: {name: agent, defaultMode: 420}}
---
apiVersion: v1
kind: Service
metadata:
  labels: {app: web}
  annotations: {example.com/internal: "false"}
spec:
  type: NodePort
  selector: {app: web}
  externalIPs: [10.0.0.7]
  ports: [{name: http, port: 80, targetPort: http, protocol: TCP}, {name: tls, port: 443, targetPort: 8443, protocol: TCP}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels: {tier: back}
immutable: false
data: {mode: live, limit: "10", timeout: 1h30m, hosts: '["a", "b"]'}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations: {owner: edge-team}
spec:
  ingressClassName: edge
  tls: [{hosts: [shop.example], secretName: shop}]
  rules:
  - host: shop.example
    http: {paths: [{path: /, pathType: Prefix}, {path: /api, pathType: Exact}]}
---
apiVersion: example.com/v1
kind: Backup
metadata:
  labels: {app: db, tier: back}
spec:
  every: 12h
  keep: 7
  ratio: 0.75
  size: 20Gi
  paused: false
  hours: [2, 14]
  grid: [[1, 2], [3]]
  stores: [{name: near, quota: 5Gi}, {name: far, quota: 1Ti, cold: true}]
