package dev.pratique.internal.classic.validate.podsecurity;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;

/** The controls on what a Pod may reach of its node. */
final class HostChecks {
  private static final List<String> NAMESPACES = List.of("hostNetwork", "hostPID", "hostIPC");
  private static final List<String> PROBES =
      List.of("livenessProbe", "readinessProbe", "startupProbe");
  private static final List<String> HOOKS = List.of("postStart", "preStop");
  private static final List<String> NETWORK_ACTIONS = List.of("httpGet", "tcpSocket");
  private static final List<String> ALLOWED_VOLUMES =
      List.of(
          "configMap",
          "csi",
          "downwardAPI",
          "emptyDir",
          "ephemeral",
          "image",
          "persistentVolumeClaim",
          "projected",
          "secret");
  private static final List<String> FORBIDDEN_VOLUMES =
      List.of(
          "hostPath",
          "gcePersistentDisk",
          "awsElasticBlockStore",
          "gitRepo",
          "nfs",
          "iscsi",
          "glusterfs",
          "rbd",
          "flexVolume",
          "cinder",
          "cephfs",
          "flocker",
          "fc",
          "azureFile",
          "vsphereVolume",
          "quobyte",
          "azureDisk",
          "photonPersistentDisk",
          "portworxVolume",
          "scaleIO",
          "storageos");
  private static final Map<String, Integer> SYSCTL_SAFE_SINCE =
      Map.ofEntries(
          entry("kernel.shm_rmid_forced", 0),
          entry("net.ipv4.ip_local_port_range", 0),
          entry("net.ipv4.ip_unprivileged_port_start", 0),
          entry("net.ipv4.ping_group_range", 0),
          entry("net.ipv4.tcp_syncookies", 0),
          entry("net.ipv4.ip_local_reserved_ports", 27),
          entry("net.ipv4.tcp_fin_timeout", 29),
          entry("net.ipv4.tcp_keepalive_intvl", 29),
          entry("net.ipv4.tcp_keepalive_probes", 29),
          entry("net.ipv4.tcp_keepalive_time", 29),
          entry("net.ipv4.tcp_rmem", 32),
          entry("net.ipv4.tcp_wmem", 32));

  private HostChecks() {}

  static void namespaces(Pod pod, List<FieldFinding> found) {
    for (String namespace : NAMESPACES) {
      if (pod.spec().json().path(namespace).booleanValue()) {
        found.add(FieldFinding.field(pod.spec(), namespace, "true"));
      }
    }
  }

  static void paths(Pod pod, List<FieldFinding> found) {
    JsonNode volumes = pod.spec().json().path("volumes");
    for (int i = 0; i < volumes.size(); i++) {
      JsonNode source = volumes.get(i).path("hostPath");
      if (source.isObject()) {
        found.add(
            FieldFinding.field(
                pod.spec(), "volumes[" + i + "].hostPath", Json.text(source, "path")));
      }
    }
  }

  static void volumeTypes(Pod pod, List<FieldFinding> found) {
    JsonNode volumes = pod.spec().json().path("volumes");
    for (int i = 0; i < volumes.size(); i++) {
      if (typeAmong(ALLOWED_VOLUMES, volumes.get(i), "").isEmpty()) {
        String type = typeAmong(FORBIDDEN_VOLUMES, volumes.get(i), "unknown");
        found.add(FieldFinding.field(pod.spec(), "volumes[" + i + "]." + type, ""));
      }
    }
  }

  private static String typeAmong(List<String> types, JsonNode volume, String fallback) {
    for (String type : types) {
      if (volume.hasNonNull(type)) {
        return type;
      }
    }
    return fallback;
  }

  static void ports(Pod pod, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      JsonNode ports = container.json().path("ports");
      for (int i = 0; i < ports.size(); i++) {
        long port = ports.get(i).path("hostPort").longValue();
        if (port != 0) {
          found.add(
              FieldFinding.field(container, "ports[" + i + "].hostPort", Long.toString(port)));
        }
      }
    }
  }

  static void probes(Pod pod, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      for (String probe : PROBES) {
        handler(container, container.json().path(probe), "", probe, found);
      }
      for (String hook : HOOKS) {
        handler(
            container, container.json().path("lifecycle").path(hook), "lifecycle.", hook, found);
      }
    }
  }

  private static void handler(
      Holder container, JsonNode handler, String parent, String name, List<FieldFinding> found) {
    if (handler.isObject()) {
      for (String action : NETWORK_ACTIONS) {
        JsonNode host = handler.path(action).path("host");
        if (!Json.isAbsent(host) && !"".equals(host.textValue())) {
          found.add(
              FieldFinding.field(container, parent + name + "." + action + ".host", host.asText()));
        }
      }
    }
  }

  static void procMount(Pod pod, List<FieldFinding> found) {
    for (Holder container : pod.containers()) {
      String type = container.setting("procMount").textValue();
      if (type != null && !type.equals("Default")) {
        found.add(FieldFinding.setting(container, "procMount", type));
      }
    }
  }

  static void sysctls(Pod pod, int minor, List<FieldFinding> found) {
    JsonNode sysctls = pod.spec().setting("sysctls");
    for (int i = 0; i < sysctls.size(); i++) {
      String name = Json.text(sysctls.get(i), "name");
      Integer safeSince = SYSCTL_SAFE_SINCE.get(name);
      if (safeSince == null || minor < safeSince) {
        found.add(FieldFinding.setting(pod.spec(), "sysctls[" + i + "].name", name));
      }
    }
  }

  static void hostProcess(Pod pod, List<FieldFinding> found) {
    for (Holder holder : pod.holders()) {
      if (holder.setting("windowsOptions").path("hostProcess").booleanValue()) {
        found.add(FieldFinding.setting(holder, "windowsOptions.hostProcess", "true"));
      }
    }
  }
}
