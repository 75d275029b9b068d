package dev.pratique.internal.value.kind;

/** Whose fields a control of the Pod Security Standards is about. */
public enum ControlScope {
  POD,
  CONTAINERS,
  BOTH;

  /** Takes the name by which an exclusion knows the control. */
  public static ControlScope of(String controlName) {
    return switch (controlName) {
      case "Host Namespaces", "HostPath Volumes", "Sysctls", "Volume Types" -> POD;
      case "Capabilities",
          "Privileged Containers",
          "Host Ports",
          "/proc Mount Type",
          "Privilege Escalation" ->
          CONTAINERS;
      default -> BOTH;
    };
  }
}
