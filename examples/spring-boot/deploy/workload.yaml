# Needs the namespace and the account of examples/controller/deploy/rbac.yaml, and a Secret
# `webhook-tls` with tls.crt, tls.key and ca.crt for the name webhook.pratique.svc.
apiVersion: apps/v1
kind: Deployment
metadata: {name: webhook, namespace: pratique}
spec:
  replicas: 2
  selector:
    matchLabels: {app: webhook}
  template:
    metadata:
      labels: {app: webhook}
    spec:
      serviceAccountName: pratique
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: webhook
          image: registry.example/webhook:1
          env:
            - {name: SPRING_PROFILES_ACTIVE, value: kubernetes}
          ports:
            - {name: https, containerPort: 8443}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /actuator/health/readiness}
          lifecycle:
            # The API server goes on calling until it learns that this replica is leaving.
            preStop:
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/webhook/tls, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: webhook-tls}
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: pratique}
spec:
  selector: {app: webhook}
  ports:
    - {port: 443, targetPort: https}
