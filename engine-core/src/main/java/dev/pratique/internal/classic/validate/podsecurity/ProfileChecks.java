package dev.pratique.internal.classic.validate.podsecurity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The controls on AppArmor, SELinux and seccomp. */
final class ProfileChecks {
  private static final String APP_ARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/";
  private static final Set<String> SE_LINUX_TYPES =
      Set.of("", "container_t", "container_init_t", "container_kvm_t");
  private static final List<String> SE_LINUX_IDENTITY = List.of("user", "role");
  private static final int FIRST_VERSION_WITH_ENGINE_TYPE = 31;

  private ProfileChecks() {}

  static void appArmor(Pod pod, List<FieldFinding> found) {
    forbiddenProfiles(pod, "appArmorProfile", found);
    for (Map.Entry<String, JsonNode> annotation : pod.annotations().properties()) {
      if (annotation.getKey().startsWith(APP_ARMOR_PREFIX)) {
        String profile = annotation.getValue().asText("");
        if (!profile.isEmpty()
            && !profile.equals("runtime/default")
            && !profile.startsWith("localhost/")) {
          found.add(FieldFinding.annotation(pod, annotation.getKey(), profile));
        }
      }
    }
  }

  static void forbiddenSeccomp(Pod pod, List<FieldFinding> found) {
    forbiddenProfiles(pod, "seccompProfile", found);
  }

  static void requiredSeccomp(Pod pod, List<FieldFinding> found) {
    forbiddenSeccomp(pod, found);
    if (Json.isAbsent(pod.spec().setting("seccompProfile"))) {
      for (Holder container : pod.containers()) {
        if (Json.isAbsent(container.setting("seccompProfile"))) {
          found.add(FieldFinding.missing(container, "seccompProfile.type"));
        }
      }
    }
  }

  private static void forbiddenProfiles(Pod pod, String setting, List<FieldFinding> found) {
    for (Holder holder : pod.holders()) {
      JsonNode profile = holder.setting(setting);
      String type = Json.text(profile, "type");
      if (profile.isObject() && !type.equals("RuntimeDefault") && !type.equals("Localhost")) {
        found.add(FieldFinding.setting(holder, setting + ".type", type));
      }
    }
  }

  static void seLinux(Pod pod, int minor, List<FieldFinding> found) {
    for (Holder holder : pod.holders()) {
      JsonNode options = holder.setting("seLinuxOptions");
      if (options.isEmpty()) {
        continue;
      }
      String type = Json.text(options, "type");
      if (!SE_LINUX_TYPES.contains(type)
          && !(minor >= FIRST_VERSION_WITH_ENGINE_TYPE && type.equals("container_engine_t"))) {
        found.add(FieldFinding.setting(holder, "seLinuxOptions.type", type));
      }
      for (String part : SE_LINUX_IDENTITY) {
        String value = Json.text(options, part);
        if (!value.isEmpty()) {
          found.add(FieldFinding.setting(holder, "seLinuxOptions." + part, value));
        }
      }
    }
  }
}
