# The controls of pod-security.yaml as ValidatingPolicies, in CEL that the API server can run too.
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: host-process}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: A Pod may not run as a Windows host process.
    expression: >-
      !object.spec.?securityContext.?windowsOptions.?hostProcess.orValue(false) &&
      variables.containers.all(c, !c.?securityContext.?windowsOptions.?hostProcess.orValue(false))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: host-namespaces}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  validations:
  - message: A Pod may not share a namespace with its node.
    expression: >-
      !object.spec.?hostNetwork.orValue(false) && !object.spec.?hostPID.orValue(false) && !object.spec.?hostIPC.orValue(false)
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: privileged}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: A container may not be privileged.
    expression: >-
      variables.containers.all(c, !c.?securityContext.?privileged.orValue(false))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: added-capabilities}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: A container may add only NET_BIND_SERVICE.
    expression: >-
      variables.containers.all(c, c.?securityContext.?capabilities.?add.orValue([]).all(added, added == 'NET_BIND_SERVICE'))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: host-paths}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  validations:
  - message: A volume may not be a folder of the node.
    expression: >-
      !object.spec.?volumes.orValue([]).exists(v, has(v.hostPath))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: host-ports}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: A container may not take a port of its node.
    expression: >-
      variables.containers.all(c, !c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) != 0))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: app-armor}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: AppArmor may not be switched off.
    expression: >-
      object.spec.?securityContext.?appArmorProfile.?type.orValue('') != 'Unconfined' &&
      variables.containers.all(c, c.?securityContext.?appArmorProfile.?type.orValue('') != 'Unconfined')
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: selinux-type}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: The SELinux type has to be one for containers.
    expression: >-
      object.spec.?securityContext.?seLinuxOptions.?type.orValue('container_t') in
        ['container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'] &&
      variables.containers.all(c, c.?securityContext.?seLinuxOptions.?type.orValue('container_t') in
        ['container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'])
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: selinux-identity}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: The SELinux user and role may not be set.
    expression: >-
      !object.spec.?securityContext.?seLinuxOptions.?user.hasValue() && !object.spec.?securityContext.?seLinuxOptions.?role.hasValue() &&
      variables.containers.all(c, !c.?securityContext.?seLinuxOptions.?user.hasValue() && !c.?securityContext.?seLinuxOptions.?role.hasValue())
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: proc-mount}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: The masks of /proc have to stay.
    expression: >-
      variables.containers.all(c, c.?securityContext.?procMount.orValue('Default') == 'Default')
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: sysctls}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  validations:
  - message: Only safe sysctls may be set.
    expression: >-
      object.spec.?securityContext.?sysctls.orValue([]).all(s,
        s.name in ['kernel.shm_rmid_forced', 'net.ipv4.tcp_syncookies'] ||
        s.name.startsWith('net.ipv4.ip_local_') || s.name.startsWith('net.ipv4.tcp_keepalive_'))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: volume-types}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  validations:
  - message: A volume has to be of a type that exposes nothing of the node.
    expression: >-
      object.spec.?volumes.orValue([]).all(v, v.all(field, field in
        ['name', 'configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'persistentVolumeClaim', 'projected', 'secret']))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: privilege-escalation}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: Each container has to forbid privilege escalation.
    expression: >-
      variables.containers.all(c, !c.?securityContext.?allowPrivilegeEscalation.orValue(true))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: non-root}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: The Pod, or each container, has to set runAsNonRoot.
    expression: >-
      variables.containers.all(c, c.?securityContext.?runAsNonRoot.orValue(object.spec.?securityContext.?runAsNonRoot.orValue(false)))
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: root-user}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: Nothing may run as user 0.
    expression: >-
      object.spec.?securityContext.?runAsUser.orValue(1) > 0 &&
      variables.containers.all(c, c.?securityContext.?runAsUser.orValue(1) > 0)
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: seccomp}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: The Pod, or each container, needs a seccomp profile.
    expression: >-
      variables.containers.all(c, c.?securityContext.?seccompProfile.?type.orValue(
        object.spec.?securityContext.?seccompProfile.?type.orValue('')) in ['RuntimeDefault', 'Localhost'])
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata: {name: dropped-capabilities}
spec:
  validationActions: [Audit]
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
  variables:
  - name: containers
    expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
  - message: Each container has to drop ALL capabilities.
    expression: >-
      variables.containers.all(c, 'ALL' in c.?securityContext.?capabilities.?drop.orValue([]))
