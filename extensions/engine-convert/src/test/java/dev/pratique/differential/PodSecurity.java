package dev.pratique.differential;

import static dev.pratique.differential.Trees.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Pod Security rules, and Pods that break the standards in some ways. */
final class PodSecurity {
  private static final JsonNode SETTINGS =
      Trees.yaml(
          """
      pod:
      - {hostPID: true}
      - {hostIPC: true}
      - {hostUsers: false}
      - {os: {name: windows}}
      - {volumes: [{name: share, nfs: {server: files, path: /}}, {name: token, secret: {secretName: token}}]}
      - {securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}}
      - {securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: "1"}]}}
      - {ephemeralContainers: [{name: debug, image: tools/debug}]}
      context:
      - {runAsUser: 0}
      - {runAsNonRoot: false}
      - {runAsNonRoot: true}
      - {seccompProfile: {type: Unconfined}}
      - {seccompProfile: {type: Localhost, localhostProfile: own}}
      - {appArmorProfile: {type: Unconfined}}
      - {seLinuxOptions: {type: spc_t}}
      - {seLinuxOptions: {type: container_engine_t, user: root, role: admin}}
      - {windowsOptions: {hostProcess: true}}
      container:
      - {privileged: true}
      - {procMount: Unmasked}
      - {allowPrivilegeEscalation: true}
      - {capabilities: {add: [SYS_ADMIN], drop: [ALL]}}
      - {capabilities: {add: [NET_BIND_SERVICE], drop: [NET_RAW]}}
      exclusions:
      - {controlName: Host Namespaces}
      - {controlName: HostPath Volumes}
      - {controlName: Volume Types}
      - {controlName: Sysctls}
      - {controlName: AppArmor}
      - {controlName: Host Ports, images: ["*"]}
      - {controlName: Capabilities, images: ["ops/*"]}
      - {controlName: Capabilities, images: ["*"]}
      - {controlName: Privileged Containers, images: ["tools/*"]}
      - {controlName: Privilege Escalation, images: ["*"]}
      - {controlName: /proc Mount Type, images: ["shop/*"]}
      - {controlName: Running as Non-root}
      - {controlName: Running as Non-root, images: ["*"]}
      - {controlName: Running as Non-root user, images: ["*"]}
      - {controlName: Seccomp}
      - {controlName: Seccomp, images: ["*"]}
      - {controlName: SELinux}
      - {controlName: HostProcess, images: ["*"]}
      - {controlName: Host Namespaces, restrictedField: spec.hostNetwork, values: ["true"]}
      - {controlName: Host Ports, images: ["*"], restrictedField: "spec.containers[*].ports[*].hostPort", values: ["9100"]}
      - {controlName: Capabilities, images: ["*"], restrictedField: "spec.containers[*].securityContext.capabilities.add", values: [NET_ADMIN, CHOWN]}
      - {controlName: SELinux, restrictedField: spec.securityContext.seLinuxOptions.type, values: [spc_t]}
      """);

  private final Dice dice;

  PodSecurity(Dice dice) {
    this.dice = dice;
  }

  ObjectNode check() {
    ObjectNode check =
        object("level", dice.word("baseline baseline restricted restricted restricted privileged"));
    if (dice.percent(80)) {
      check.put(
          "version", dice.word("latest latest v1.19 v1.22 v1.24 v1.25 v1.27 v1.29 v1.31 v1.32"));
    }
    if (dice.percent(60)) {
      check.set("exclude", dice.several(1, 4, () -> dice.element(SETTINGS.get("exclusions"))));
    }
    return object("podSecurity", check);
  }

  ObjectNode loosened(ObjectNode pod) {
    ObjectNode spec = pod.withObject("/spec");
    for (int i = dice.below(4); i > 0; i--) {
      ObjectNode container = (ObjectNode) dice.element(spec.get("containers"));
      switch (dice.below(4)) {
        case 0 -> spec.setAll(setting("pod"));
        case 1 -> spec.withObject("/securityContext").setAll(setting("context"));
        default ->
            container
                .withObject("/securityContext")
                .setAll(setting(dice.word("context container")));
      }
    }
    return pod;
  }

  private ObjectNode setting(String place) {
    return dice.element(SETTINGS.get(place)).deepCopy();
  }
}
