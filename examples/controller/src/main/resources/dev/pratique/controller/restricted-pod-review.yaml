# A Pod that meets the restricted standard, so that every rule runs to its end, with the defaults
# and bookkeeping that the API server adds.
kind: AdmissionReview
apiVersion: admission.k8s.io/v1
request:
  uid: 0b5c6f0e-6a57-4d0c-9d55-3f1f0e6c2a11
  kind: {group: "", version: v1, kind: Pod}
  resource: {group: "", version: v1, resource: pods}
  requestKind: {group: "", version: v1, kind: Pod}
  requestResource: {group: "", version: v1, resource: pods}
  name: web
  namespace: shop
  operation: CREATE
  userInfo: {username: alice, uid: "7", groups: [developers, "system:authenticated"]}
  object:
    kind: Pod
    apiVersion: v1
    metadata:
      name: web
      namespace: shop
      uid: 5d1b0a52-1c0e-4a43-8f6e-7a9d2c4b6e30
      generation: 1
      creationTimestamp: "2026-01-01T00:00:00Z"
      labels: {app: web, team: shop}
      managedFields:
        - manager: kubectl-create
          operation: Update
          apiVersion: v1
          time: "2026-01-01T00:00:00Z"
          fieldsType: FieldsV1
          fieldsV1:
            f:metadata: {"f:labels": {.: {}, "f:app": {}, "f:team": {}}}
            f:spec:
              f:containers:
                k:{"name":"app"}: &written
                  .: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources: {.: {}, "f:limits": {.: {}, "f:memory": {}}, "f:requests": {.: {}, "f:cpu": {}, "f:memory": {}}}
                  f:securityContext: {.: {}, "f:allowPrivilegeEscalation": {}, "f:capabilities": {.: {}, "f:drop": {}}, "f:privileged": {}}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
                k:{"name":"proxy"}: *written
              f:dnsPolicy: {}
              f:enableServiceLinks: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext: {.: {}, "f:runAsNonRoot": {}, "f:runAsUser": {}, "f:seccompProfile": {.: {}, "f:type": {}}}
              f:terminationGracePeriodSeconds: {}
    spec:
      volumes:
        - name: kube-api-access
          projected:
            defaultMode: 420
            sources:
              - serviceAccountToken: {expirationSeconds: 3607, path: token}
              - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
              - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
      containers:
        - &container
          name: app
          image: registry.example.com/shop/web:1.0.0
          ports: [{containerPort: 8080, protocol: TCP}]
          resources: {limits: {memory: 1Gi}, requests: {cpu: 500m, memory: 1Gi}}
          volumeMounts: [{name: kube-api-access, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
          imagePullPolicy: IfNotPresent
          securityContext: {capabilities: {drop: [ALL]}, privileged: false, allowPrivilegeEscalation: false}
        - <<: *container
          name: proxy
          image: registry.example.com/mesh/proxy:2.3
          ports: [{containerPort: 15001, protocol: TCP}]
      restartPolicy: Always
      terminationGracePeriodSeconds: 30
      dnsPolicy: ClusterFirst
      serviceAccountName: default
      serviceAccount: default
      securityContext: {runAsUser: 1000, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      schedulerName: default-scheduler
      tolerations:
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      priority: 0
      enableServiceLinks: true
      preemptionPolicy: PreemptLowerPriority
    status: {phase: Pending, qosClass: Burstable}
  oldObject: null
  dryRun: false
  options: {kind: CreateOptions, apiVersion: meta.k8s.io/v1, fieldManager: kubectl-create, fieldValidation: Strict}
