apiVersion: apps/v1
kind: Deployment
metadata: {name: pratique, namespace: pratique}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: pratique}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pratique}
    spec:
      serviceAccountName: pratique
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
            matchLabels: {app.kubernetes.io/name: pratique}
      containers:
        - name: controller
          # Build it with `./mvnw -Pimage package`, and name your own registry.
          image: pratique-controller:0.2.0
          args: [--namespace, pratique, --service, pratique, --listen, ":9443", --health-listen, ":8080"]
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
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: pratique, namespace: pratique}
spec:
  selector: {app.kubernetes.io/name: pratique}
  ports:
    - {name: webhooks, port: 443, targetPort: webhooks}
    - {name: metrics, port: 8080, targetPort: health}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: pratique, namespace: pratique}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: pratique}
