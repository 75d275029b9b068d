# Kubernetes' restricted Pod Security Standard, one ClusterPolicy for each control.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: host-process}
spec:
  rules:
  - name: host-process
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A Pod may not run as a Windows host process.
      pattern:
        spec:
          =(securityContext): {=(windowsOptions): {=(hostProcess): false}}
          containers: &each [{=(securityContext): {=(windowsOptions): {=(hostProcess): false}}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: host-namespaces}
spec:
  rules:
  - name: host-namespaces
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A Pod may not share a namespace with its node.
      pattern:
        spec:
          =(hostNetwork): false
          =(hostPID): false
          =(hostIPC): false
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: privileged}
spec:
  rules:
  - name: privileged
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A container may not be privileged.
      pattern:
        spec:
          containers: &each [{=(securityContext): {=(privileged): false}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: added-capabilities}
spec:
  rules:
  - name: added-capabilities
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A container may add only NET_BIND_SERVICE.
      deny:
        conditions:
          any:
          - key: "{{ request.object.spec.[containers, initContainers, ephemeralContainers][].securityContext.capabilities.add[] }}"
            operator: AnyNotIn
            value: [NET_BIND_SERVICE]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: host-paths}
spec:
  rules:
  - name: host-paths
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A volume may not be a folder of the node.
      pattern:
        spec:
          =(volumes): [{X(hostPath): null}]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: host-ports}
spec:
  rules:
  - name: host-ports
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A container may not take a port of its node.
      pattern:
        spec:
          containers: &each [{=(ports): [{=(hostPort): 0}]}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: app-armor}
spec:
  rules:
  - name: app-armor
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: AppArmor may not be switched off.
      pattern:
        spec:
          =(securityContext): {=(appArmorProfile): {type: "!Unconfined"}}
          containers: &each [{=(securityContext): {=(appArmorProfile): {type: "!Unconfined"}}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: selinux-type}
spec:
  rules:
  - name: selinux-type
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: The SELinux type has to be one for containers.
      pattern:
        spec:
          =(securityContext): {=(seLinuxOptions): {=(type): container_t | container_init_t | container_kvm_t | container_engine_t}}
          containers: &each [{=(securityContext): {=(seLinuxOptions): {=(type): container_t | container_init_t | container_kvm_t | container_engine_t}}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: selinux-identity}
spec:
  rules:
  - name: selinux-identity
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: The SELinux user and role may not be set.
      pattern:
        spec:
          =(securityContext): {=(seLinuxOptions): {X(user): null, X(role): null}}
          containers: &each [{=(securityContext): {=(seLinuxOptions): {X(user): null, X(role): null}}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: proc-mount}
spec:
  rules:
  - name: proc-mount
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: The masks of /proc have to stay.
      pattern:
        spec:
          containers: &each [{=(securityContext): {=(procMount): Default}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: sysctls}
spec:
  rules:
  - name: sysctls
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: Only safe sysctls may be set.
      pattern:
        spec:
          =(securityContext):
            =(sysctls):
            - name: kernel.shm_rmid_forced | net.ipv4.ip_local_* | net.ipv4.tcp_syncookies | net.ipv4.tcp_keepalive_*
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: volume-types}
spec:
  rules:
  - name: volume-types
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: A volume has to be of a type that exposes nothing of the node.
      deny:
        conditions:
          any:
          - key: "{{ request.object.spec.volumes[].keys(@)[] || `[]` }}"
            operator: AnyNotIn
            value: [name, configMap, csi, downwardAPI, emptyDir, ephemeral, persistentVolumeClaim, projected, secret]
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: privilege-escalation}
spec:
  rules:
  - name: privilege-escalation
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: Each container has to forbid privilege escalation.
      pattern:
        spec:
          containers: &each [{securityContext: {allowPrivilegeEscalation: false}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: non-root}
spec:
  rules:
  - name: non-root
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: The Pod, or each container, has to set runAsNonRoot.
      anyPattern:
      - spec:
          securityContext: {runAsNonRoot: true}
          containers: &unset [{=(securityContext): {=(runAsNonRoot): true}}]
          =(initContainers): *unset
          =(ephemeralContainers): *unset
      - spec:
          containers: &set [{securityContext: {runAsNonRoot: true}}]
          =(initContainers): *set
          =(ephemeralContainers): *set
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: root-user}
spec:
  rules:
  - name: root-user
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: Nothing may run as user 0.
      pattern:
        spec:
          =(securityContext): {=(runAsUser): ">0"}
          containers: &each [{=(securityContext): {=(runAsUser): ">0"}}]
          =(initContainers): *each
          =(ephemeralContainers): *each
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: seccomp}
spec:
  rules:
  - name: seccomp
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: The Pod, or each container, needs a seccomp profile.
      anyPattern:
      - spec:
          securityContext: {seccompProfile: {type: RuntimeDefault | Localhost}}
          containers: &unset [{=(securityContext): {=(seccompProfile): {type: RuntimeDefault | Localhost}}}]
          =(initContainers): *unset
          =(ephemeralContainers): *unset
      - spec:
          containers: &set [{securityContext: {seccompProfile: {type: RuntimeDefault | Localhost}}}]
          =(initContainers): *set
          =(ephemeralContainers): *set
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: dropped-capabilities}
spec:
  rules:
  - name: dropped-capabilities
    match: {any: [{resources: {kinds: [Pod]}}]}
    validate:
      failureAction: Audit
      message: Each container has to drop ALL capabilities.
      foreach:
      - list: request.object.spec.[containers, initContainers, ephemeralContainers][]
        deny:
          conditions:
            any:
            - key: ALL
              operator: AnyNotIn
              value: "{{ element.securityContext.capabilities.drop || `[]` }}"
