package dev.pratique.internal.classic.validate.podsecurity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The controls on who a container runs as and what it may do. */
final class PrivilegeChecks {
  private static final Set<String> BASELINE_CAPABILITIES =
      Set.of(
          "AUDIT_WRITE",
          "CHOWN",
          "DAC_OVERRIDE",
          "FOWNER",
          "FSETID",
          "KILL",
          "MKNOD",
          "NET_BIND_SERVICE",
          "SETFCAP",
          "SETGID",
          "SETPCAP",
          "SETUID",
          "SYS_CHROOT");
  private static final Set<String> RESTRICTED_CAPABILITIES = Set.of("NET_BIND_SERVICE");

  private PrivilegeChecks() {}

  static void privileged(Pod pod, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      if (container.setting("privileged").booleanValue()) {
        found.add(FieldFinding.setting(container, "privileged", "true"));
      }
    }
  }

  static void escalation(Pod pod, List<FieldFinding> found) {
    String name = "allowPrivilegeEscalation";
    for (Holder container : pod.containers()) {
      JsonNode allowed = container.setting(name);
      if (Json.isAbsent(container.securityContext())) {
        found.add(FieldFinding.missing(container, name));
      } else if (Json.isAbsent(allowed) || allowed.booleanValue()) {
        found.add(FieldFinding.setting(container, name, allowed.booleanValue() ? "true" : "nil"));
      }
    }
  }

  static void baselineCapabilities(Pod pod, List<FieldFinding> found) {
    addedCapabilities(pod, BASELINE_CAPABILITIES, found);
  }

  static void restrictedCapabilities(Pod pod, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      JsonNode dropped = container.setting("capabilities").path("drop");
      if (dropped.isEmpty()) {
        found.add(FieldFinding.missing(container, "capabilities.drop"));
      } else if (!holdsAll(dropped)) {
        found.add(FieldFinding.elements(container, "capabilities.drop", names(dropped)));
      }
    }
    addedCapabilities(pod, RESTRICTED_CAPABILITIES, found);
  }

  private static Set<String> names(JsonNode capabilities) {
    Set<String> names = new TreeSet<>();
    capabilities.forEach(name -> names.add(name.isNull() ? "" : name.asText()));
    return names;
  }

  private static boolean holdsAll(JsonNode capabilities) {
    for (JsonNode capability : capabilities) {
      if (capability.asText().equals("ALL")) {
        return true;
      }
    }
    return false;
  }

  private static void addedCapabilities(Pod pod, Set<String> allowed, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      JsonNode added = container.setting("capabilities").path("add");
      if (!added.isEmpty()) {
        Set<String> forbidden = names(added);
        forbidden.removeAll(allowed);
        if (!forbidden.isEmpty()) {
          found.add(FieldFinding.elements(container, "capabilities.add", forbidden));
        }
      }
    }
  }

  static void nonRoot(Pod pod, List<FieldFinding> found) {
    String name = "runAsNonRoot";
    for (Holder holder : pod.holders()) {
      JsonNode nonRoot = holder.setting(name);
      if (nonRoot.isBoolean() && !nonRoot.booleanValue()) {
        found.add(FieldFinding.setting(holder, name, "false"));
      }
    }
    if (!pod.spec().setting(name).booleanValue()) {
      for (Holder container : pod.containers()) {
        if (Json.isAbsent(container.setting(name))) {
          found.add(FieldFinding.missing(container, name));
        }
      }
    }
  }

  static void nonRootUser(Pod pod, List<FieldFinding> found) {
    for (Holder holder : pod.holders()) {
      JsonNode user = holder.setting("runAsUser");
      if (user.isNumber() && user.doubleValue() == 0) {
        found.add(FieldFinding.setting(holder, "runAsUser", "0"));
      }
    }
  }
}
