apiVersion: v1
kind: Pod
metadata: {name: full}
spec:
  serviceAccountName: app
  automountServiceAccountToken: false
  hostNetwork: true
  hostPID: false
  nodeSelector:
  initContainers: [{name: i, image: "app@sha256:0000000000000000000000000000000000000000000000000000000000000000"}]
  containers:
  - name: c
    image: registry.example:5000/app
    args: []
    tty: false
    ports: [{containerPort: 80}]
    resources: {limits: {cpu: 0.5, memory: 1024Mi}, requests: {cpu: 0.1}}
    env:
    - {name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
    - {name: C, value: ""}
    livenessProbe: {httpGet: {port: 80}, timeoutSeconds: 0}
    readinessProbe: {grpc: {port: 80}}
    startupProbe: {exec: {command: [x]}, initialDelaySeconds: 0}
    lifecycle: {preStop: {httpGet: {port: 80}}}
    securityContext: {privileged: false}
  - {name: d, image: "app:latest", imagePullPolicy: ""}
  volumes:
  - {name: a}
  - {name: b, configMap: {name: x}}
  - {name: c, secret: {secretName: x}}
  - {name: d, hostPath: {path: /x}}
  - {name: e, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}}
  - {name: f, projected: {sources: [{serviceAccountToken: {path: t}}]}}
  - {name: g, emptyDir: {sizeLimit: 1024Mi}}
  - name: h
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}
  - {name: i, iscsi: {targetPortal: x, iqn: "iqn.2001-04.com.example:x", lun: 0}}
  - {name: j, rbd: {monitors: [x], image: x}}
  - {name: k, azureDisk: {diskName: x, diskURI: "https://x"}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: plain}
template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: plain}
spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: plain}
spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated}
spec: {replicas: 0, strategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: plain}
spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: plain}
spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: plain}
spec:
  serviceName: s
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: 'app:1'}]}}
  volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: plain}
spec: {manualSelector: true, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:1'}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: parallel}
spec:
  {manualSelector: true, parallelism: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:1'}]}},
   podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: plain}
spec: {schedule: "@daily", jobTemplate: {spec: {template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: 'app:1'}]}}}}}
---
apiVersion: v1
kind: Service
metadata: {name: plain}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec: {type: LoadBalancer, sessionAffinity: ClientIP, ports: [{port: 80, nodePort: 30080, targetPort: web}]}
---
apiVersion: v1
kind: Service
metadata: {name: external}
spec: {type: ExternalName, externalName: example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: plain}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]
---
apiVersion: v1
kind: Secret
metadata: {name: plain}
data: {a: YQ==}
stringData: {b: text}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: plain}
data: {a: ""}
---
apiVersion: v1
kind: Namespace
metadata: {name: plain}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: plain}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: plain}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1024Mi}, hostPath: {path: /x}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: plain}
spec: {hard: {pods: 5, cpu: 0.5}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: plain}
spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, maxReplicas: 3}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: new}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, maxReplicas: 3, behavior: {scaleDown: {selectPolicy: Min}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: inward}
spec: {ingress: [{ports: [{port: 80}]}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: outward}
spec: {podSelector: {}, egress: [{}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: plain}
spec: {controller: example.com/x, parameters: {kind: X, name: x}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: plain}
spec: {defaultBackend: {service: {name: x, port: {number: 80}}}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: plain}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], conditions: {}}]
ports: [{port: 80}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: plain}
spec: {minAvailable: 1, selector: {matchLabels: {a: b}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: plain}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: plain}
roleRef: {kind: ClusterRole, name: view}
subjects: [{kind: User, name: u}, {kind: ServiceAccount, name: s}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: plain}
value: 1
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: plain}
provisioner: example.com/x
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: plain}
spec: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: plain}
webhooks:
- name: a.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: x, namespace: x}}
  rules: [{apiGroups: [x], apiVersions: [v1], operations: [CREATE], resources: [xs]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: plain}
webhooks:
- name: a.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: x, namespace: x}}
  rules: [{apiGroups: [x], apiVersions: [v1], operations: [CREATE], resources: [xs]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: plain}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [x], apiVersions: [v1], operations: [CREATE], resources: [xs]}]}
  validations: [{expression: "true"}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: bare}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: nested}
spec: {size: null, note: null, parts: [{}, {colour: blue}], named: {a: {}}}
---
# As charts render it, with every optional value written out as empty.
apiVersion: apps/v1
kind: Deployment
metadata: {name: empties, labels: {}, annotations: {}}
spec:
  paused: false
  minReadySeconds: 0
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}, annotations: {}}
    spec:
      {hostNetwork: false, hostIPC: false, initContainers: [], nodeName: "", nodeSelector: {}, tolerations: [],
       affinity: {}, imagePullSecrets: [], hostAliases: [], topologySpreadConstraints: [], priorityClassName: "",
       serviceAccountName: "", securityContext: {sysctls: [], supplementalGroups: [], runAsUser: 0},
       volumes: [
         {name: a, emptyDir: {medium: ""}},
         {name: b, persistentVolumeClaim: {claimName: x, readOnly: false}},
         {name: c, nfs: {server: x, path: /x, readOnly: false}}],
       containers: [
         {name: a, image: app, command: [], workingDir: "", ports: [], env: [], envFrom: [], volumeMounts: [],
          stdin: false, stdinOnce: false, resources: {limits: {}, requests: {}}},
         {name: b, image: app, ports: [{containerPort: 80, name: "", hostPort: 0, hostIP: ""}],
          volumeMounts: [{name: a, mountPath: /a, readOnly: false, subPath: ""}],
          securityContext: {capabilities: {add: [], drop: []}}}]}
---
apiVersion: v1
kind: Service
metadata: {name: empties}
spec:
  {externalIPs: [], loadBalancerIP: "", loadBalancerSourceRanges: [], publishNotReadyAddresses: false, selector: {},
   ports: [{port: 80, name: "", nodePort: 0, targetPort: 0}]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: empties}, data: {}, binaryData: {}}
---
{apiVersion: v1, kind: Secret, metadata: {name: empties}, data: {}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: empties}
spec: {ingress: [{from: [], ports: []}], egress: []}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: empties}
spec: {rules: [], tls: [], defaultBackend: {service: {name: x, port: {number: 80}}}}
