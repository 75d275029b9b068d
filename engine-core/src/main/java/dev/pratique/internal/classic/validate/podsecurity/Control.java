package dev.pratique.internal.classic.validate.podsecurity;

import java.util.List;

/** The checks of the standards, in the order in which Kyverno reports them. */
enum Control {
  PRIVILEGE_ESCALATION(
      "allowPrivilegeEscalation", "Privilege Escalation", "allowPrivilegeEscalation != false"),
  APP_ARMOR("appArmorProfile", "AppArmor", "forbidden AppArmor profile"),
  BASELINE_CAPABILITIES("capabilities_baseline", "Capabilities", "non-default capabilities"),
  RESTRICTED_CAPABILITIES("capabilities_restricted", "Capabilities", "unrestricted capabilities"),
  HOST_NAMESPACES("hostNamespaces", "Host Namespaces", "host namespaces"),
  HOST_PATHS("hostPathVolumes", "HostPath Volumes", "hostPath volumes"),
  HOST_PORTS("hostPorts", "Host Ports", "hostPort"),
  // No exclusion can name this one.
  PROBE_HOSTS("hostProbesAndHostLifecycle", "", "probe or lifecycle host"),
  PRIVILEGED("privileged", "Privileged Containers", "privileged"),
  PROC_MOUNT("procMount", "/proc Mount Type", "procMount"),
  VOLUME_TYPES("restrictedVolumes", "Volume Types", "restricted volume types"),
  NON_ROOT("runAsNonRoot", "Running as Non-root", "runAsNonRoot != true"),
  NON_ROOT_USER("runAsUser", "Running as Non-root user", "runAsUser=0"),
  SE_LINUX("seLinuxOptions", "SELinux", "seLinuxOptions"),
  BASELINE_SECCOMP("seccompProfile_baseline", "Seccomp", "seccompProfile"),
  RESTRICTED_SECCOMP("seccompProfile_restricted", "Seccomp", "seccompProfile"),
  SYSCTLS("sysctls", "Sysctls", "forbidden sysctls"),
  HOST_PROCESS("windowsHostProcess", "HostProcess", "hostProcess");

  private static final int FIRST_VERSION_TO_SPARE_WINDOWS = 25;

  final String id;
  final String controlName;
  final String reason;

  Control(String id, String controlName, String reason) {
    this.id = id;
    this.controlName = controlName;
    this.reason = reason;
  }

  boolean isBaseline() {
    return switch (this) {
      case PRIVILEGE_ESCALATION,
          RESTRICTED_CAPABILITIES,
          VOLUME_TYPES,
          NON_ROOT,
          NON_ROOT_USER,
          RESTRICTED_SECCOMP ->
          false;
      default -> true;
    };
  }

  /** Returns whether reports list the images of the containers that break it. */
  boolean reportsImages() {
    return this != HOST_PORTS && this != PROBE_HOSTS && this != SE_LINUX;
  }

  /** Adds what breaks this control in Kubernetes 1.{@code minor}. */
  void inspect(Pod pod, int minor, List<FieldFinding> found) {
    if (isForLinux() && minor >= FIRST_VERSION_TO_SPARE_WINDOWS && pod.runsOnWindows()) {
      return;
    }
    switch (this) {
      case PRIVILEGE_ESCALATION -> PrivilegeChecks.escalation(pod, found);
      case APP_ARMOR -> ProfileChecks.appArmor(pod, found);
      case BASELINE_CAPABILITIES -> PrivilegeChecks.baselineCapabilities(pod, found);
      case RESTRICTED_CAPABILITIES -> PrivilegeChecks.restrictedCapabilities(pod, found);
      case HOST_NAMESPACES -> HostChecks.namespaces(pod, found);
      case HOST_PATHS -> HostChecks.paths(pod, found);
      case HOST_PORTS -> HostChecks.ports(pod, found);
      case PROBE_HOSTS -> HostChecks.probes(pod, found);
      case PRIVILEGED -> PrivilegeChecks.privileged(pod, found);
      case PROC_MOUNT -> HostChecks.procMount(pod, found);
      case VOLUME_TYPES -> HostChecks.volumeTypes(pod, found);
      case NON_ROOT -> PrivilegeChecks.nonRoot(pod, found);
      case NON_ROOT_USER -> PrivilegeChecks.nonRootUser(pod, found);
      case SE_LINUX -> ProfileChecks.seLinux(pod, minor, found);
      case BASELINE_SECCOMP -> ProfileChecks.forbiddenSeccomp(pod, found);
      case RESTRICTED_SECCOMP -> ProfileChecks.requiredSeccomp(pod, found);
      case SYSCTLS -> HostChecks.sysctls(pod, minor, found);
      case HOST_PROCESS -> HostChecks.hostProcess(pod, found);
    }
  }

  private boolean isForLinux() {
    return this == PRIVILEGE_ESCALATION
        || this == RESTRICTED_CAPABILITIES
        || this == RESTRICTED_SECCOMP;
  }
}
