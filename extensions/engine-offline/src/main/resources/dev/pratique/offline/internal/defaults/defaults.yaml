# What the API server of Kubernetes 1.34 fills in before any policy sees a resource. Its OpenAPI
# lists only a few of these, so the table is written out; ServerDefaultsIT holds it to a real server.
# DefaultsTable explains the notation, and ComputedDefaults has what depends on other values.
parts:
- &httpGet {in httpGet: {path: /, scheme: HTTP}}
- &probe
  omit: [initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold]
  <<: *httpGet
  in grpc: {service: ""}
  timeoutSeconds: 1
  periodSeconds: 10
  successThreshold: 1
  failureThreshold: 3
- &fieldRefs {in fieldRef: {apiVersion: v1}, in resourceFieldRef: {divisor: "0"}}
- &resources {omit: [limits, requests], canonical: [limits, requests]}
- &metadata {omit: [labels, annotations]}
- &container
  omit: [command, args, workingDir, ports, env, envFrom, volumeMounts, stdin, stdinOnce, tty]
  resources: *resources
  in volumeMounts: {omit: [readOnly, subPath]}
  in securityContext: {in capabilities: {omit: [add, drop]}}
  terminationMessagePath: /dev/termination-log
  terminationMessagePolicy: File
  in ports: {omit: [name, hostPort, hostIP], protocol: TCP}
  in env: {omit: [value], in valueFrom: *fieldRefs}
  in livenessProbe: *probe
  in readinessProbe: *probe
  in startupProbe: *probe
  in lifecycle: {in postStart: *httpGet, in preStop: *httpGet}
- &claim {volumeMode: Filesystem, resources: *resources}
- &podSpec
  omit:
    [hostNetwork, hostPID, hostIPC, initContainers, volumes, nodeName, nodeSelector, tolerations,
     imagePullSecrets, hostAliases, topologySpreadConstraints, priorityClassName, serviceAccountName]
  canonical: [overhead]
  dnsPolicy: ClusterFirst
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {omit: [sysctls, supplementalGroups]}
  terminationGracePeriodSeconds: 30
  in containers: *container
  in initContainers: *container
  in ephemeralContainers: *container
  in volumes:
    in emptyDir: {omit: [medium], canonical: [sizeLimit]}
    in persistentVolumeClaim: {omit: [readOnly]}
    in nfs: {omit: [readOnly]}
    in configMap: {defaultMode: 420}
    in secret: {defaultMode: 420}
    in downwardAPI: {defaultMode: 420, in items: *fieldRefs}
    in projected:
      defaultMode: 420
      in sources:
        in downwardAPI: {in items: *fieldRefs}
        in serviceAccountToken: {expirationSeconds: 3600}
    in hostPath: {type: ""}
    in iscsi: {iscsiInterface: default}
    in rbd: {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
    in azureDisk: {cachingMode: ReadWrite, kind: Shared, fsType: ext4, readOnly: false}
    in scaleIO: {storageMode: ThinProvisioned, fsType: xfs}
    in ephemeral: {in volumeClaimTemplate: {metadata: {}, in spec: *claim}}
- &template {metadata: *metadata, in spec: *podSpec}
- &binding
  in roleRef: {apiGroup: rbac.authorization.k8s.io}
  in subjects: {when kind=User|Group: {apiGroup: rbac.authorization.k8s.io}}
- &webhook
  failurePolicy: Fail
  matchPolicy: Equivalent
  namespaceSelector: {}
  objectSelector: {}
  timeoutSeconds: 10
  in clientConfig: {in service: {port: 443}}
  in rules: {scope: "*"}
- &matchResources
  matchPolicy: Equivalent
  namespaceSelector: {}
  objectSelector: {}
  in resourceRules: {scope: "*"}
  in excludeResourceRules: {scope: "*"}

kinds:
  any: {in metadata: *metadata}
  Namespace: {spec: {}}
  ConfigMap: {omit: [data, binaryData]}
  ResourceQuota: {in spec: {canonical: [hard]}}
  LimitRange: {in spec: {in limits: {canonical: [max, min, default, defaultRequest]}}}
  Pod: {in spec: {<<: *podSpec, enableServiceLinks: true}}
  PodTemplate: {in template: *template}
  ReplicationController: {in spec: {replicas: 1, in template: *template}}
  Service:
    in spec:
      omit: [externalIPs, loadBalancerIP, loadBalancerSourceRanges, publishNotReadyAddresses, selector]
      type: ClusterIP
      sessionAffinity: None
      in ports: {omit: [name, nodePort, targetPort], protocol: TCP}
      when sessionAffinity=ClientIP: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}
      when type=NodePort|LoadBalancer: {externalTrafficPolicy: Cluster}
      when type=ClusterIP|NodePort|LoadBalancer: {internalTrafficPolicy: Cluster}
      when type=LoadBalancer: {allocateLoadBalancerNodePorts: true}
  Endpoints: {in subsets: {in ports: {protocol: TCP}}}
  Secret: {omit: [data], type: Opaque}
  PersistentVolumeClaim: {in spec: *claim}
  PersistentVolume:
    in spec:
      canonical: [capacity]
      persistentVolumeReclaimPolicy: Retain
      volumeMode: Filesystem
      in hostPath: {type: ""}
  apps/Deployment:
    in spec:
      omit: [paused, minReadySeconds]
      replicas: 1
      revisionHistoryLimit: 10
      progressDeadlineSeconds: 600
      strategy:
        type: RollingUpdate
        when type=RollingUpdate: {rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}}
      in template: *template
  apps/ReplicaSet: {in spec: {replicas: 1, in template: *template}}
  apps/DaemonSet:
    in spec:
      revisionHistoryLimit: 10
      updateStrategy:
        type: RollingUpdate
        when type=RollingUpdate: {rollingUpdate: {maxUnavailable: 1, maxSurge: 0}}
      in template: *template
  apps/StatefulSet:
    in spec:
      replicas: 1
      revisionHistoryLimit: 10
      podManagementPolicy: OrderedReady
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
      updateStrategy:
        when type=: {type: RollingUpdate, rollingUpdate: {}}
        in rollingUpdate: {partition: 0}
      in volumeClaimTemplates:
        {apiVersion: v1, kind: PersistentVolumeClaim, in spec: *claim, status: {phase: Pending}}
      in template: *template
  batch/Job:
    in spec:
      when parallelism=: {when completions=: {completions: 1}}
      parallelism: 1
      when backoffLimitPerIndex=: {backoffLimit: 6}
      backoffLimit: 2147483647
      completionMode: NonIndexed
      suspend: false
      manualSelector: false
      when podFailurePolicy=: {podReplacementPolicy: TerminatingOrFailed}
      podReplacementPolicy: Failed
      in podFailurePolicy: {in rules: {in onPodConditions: {status: "True"}}}
      in template: *template
  batch/CronJob:
    in spec:
      concurrencyPolicy: Allow
      suspend: false
      successfulJobsHistoryLimit: 3
      failedJobsHistoryLimit: 1
      in jobTemplate: {metadata: {}, in spec: {in template: *template}}
  autoscaling/v1/HorizontalPodAutoscaler: {in spec: {minReplicas: 1, targetCPUUtilizationPercentage: 80}}
  autoscaling/v2/HorizontalPodAutoscaler:
    in spec:
      minReplicas: 1
      metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      in behavior:
        scaleUp:
          stabilizationWindowSeconds: 0
          selectPolicy: Max
          policies:
          - {type: Pods, value: 4, periodSeconds: 15}
          - {type: Percent, value: 100, periodSeconds: 15}
        scaleDown: {selectPolicy: Max, policies: [{type: Percent, value: 100, periodSeconds: 15}]}
  networking.k8s.io/NetworkPolicy:
    in spec:
      omit: [ingress, egress]
      podSelector: {}
      in ingress: {omit: [from, ports], in ports: {protocol: TCP}}
      in egress: {omit: [to, ports], in ports: {protocol: TCP}}
      when egress=: {policyTypes: [Ingress]}
      policyTypes: [Ingress, Egress]
  networking.k8s.io/Ingress: {in spec: {omit: [rules, tls]}}
  networking.k8s.io/IngressClass: {in spec: {in parameters: {scope: Cluster}}}
  discovery.k8s.io/EndpointSlice: {in ports: {name: "", protocol: TCP}}
  rbac.authorization.k8s.io/RoleBinding: *binding
  rbac.authorization.k8s.io/ClusterRoleBinding: *binding
  scheduling.k8s.io/PriorityClass: {omit: [globalDefault], preemptionPolicy: PreemptLowerPriority}
  storage.k8s.io/StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
  storage.k8s.io/CSIDriver:
    in spec:
      attachRequired: true
      podInfoOnMount: false
      storageCapacity: false
      fsGroupPolicy: ReadWriteOnceWithFSType
      volumeLifecycleModes: [Persistent]
      requiresRepublish: false
      seLinuxMount: false
  admissionregistration.k8s.io/ValidatingWebhookConfiguration: {in webhooks: *webhook}
  admissionregistration.k8s.io/MutatingWebhookConfiguration:
    in webhooks: {<<: *webhook, reinvocationPolicy: Never}
  admissionregistration.k8s.io/ValidatingAdmissionPolicy:
    in spec: {failurePolicy: Fail, in matchConstraints: *matchResources}
  admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding:
    in spec: {in matchResources: *matchResources}
  apiextensions.k8s.io/CustomResourceDefinition: {in spec: {conversion: {strategy: None}}}
