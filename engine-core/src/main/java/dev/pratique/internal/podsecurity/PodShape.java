package dev.pratique.internal.podsecurity;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.pratique.internal.budget.Budget;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.value.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types of the fields that the controls read. Outside a cluster nothing else has checked them,
 * and {@code privileged: "true"} must not pass for being no boolean.
 *
 * @param name the type as Kyverno's message gives it
 * @param members the type of a list's elements or a map's values
 */
record PodShape(
    JsonNodeType type, String name, Map<String, PodShape> fields, @Nullable PodShape members) {
  private static final PodShape FLAG = scalar(JsonNodeType.BOOLEAN, "bool");
  private static final PodShape TEXT = scalar(JsonNodeType.STRING, "string");
  private static final PodShape POD = pod();

  private record Mismatch(@Nullable String owner, String path, JsonNode found, PodShape wanted) {}

  /** Throws {@link EvaluationException} for the first field of the wrong type. */
  static void check(JsonNode pod, String prefix, Budget budget) {
    Mismatch mismatch = POD.mismatch(pod, budget);
    if (mismatch != null) {
      String owner = mismatch.owner == null ? "Pod" : mismatch.owner;
      throw new EvaluationException(
          "json: cannot unmarshal %s into Go struct field %s.%s%s of type %s"
              .formatted(
                  typeOf(mismatch.found), owner, prefix, mismatch.path, mismatch.wanted.name));
    }
  }

  private @Nullable Mismatch mismatch(JsonNode value, Budget budget) {
    budget.spend(1);
    if (Json.isAbsent(value)) {
      return null;
    }
    if (value.getNodeType() != type || (value.isNumber() && !value.canConvertToExactIntegral())) {
      return new Mismatch(null, "", value, this);
    }
    if (members != null) {
      for (JsonNode member : value) {
        Mismatch inner = members.mismatch(member, budget);
        if (inner != null) {
          return inner;
        }
      }
    } else if (!fields.isEmpty()) {
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        PodShape shape = fields.get(field.getKey());
        Mismatch inner = shape == null ? null : shape.mismatch(field.getValue(), budget);
        if (inner != null) {
          return inner.owner == null
              ? new Mismatch(
                  name.substring("v1.".length()), field.getKey(), inner.found, inner.wanted)
              : new Mismatch(
                  inner.owner, field.getKey() + "." + inner.path, inner.found, inner.wanted);
        }
      }
    }
    return null;
  }

  private static String typeOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case BOOLEAN -> "bool";
      case NUMBER -> "number";
      case ARRAY -> "array";
      case OBJECT -> "object";
      default -> "string";
    };
  }

  private static PodShape pod() {
    Map<String, PodShape> common =
        Map.of(
            "runAsUser", scalar(JsonNodeType.NUMBER, "int64"),
            "runAsNonRoot", FLAG,
            "seLinuxOptions",
                struct("SELinuxOptions", Map.of("type", TEXT, "user", TEXT, "role", TEXT)),
            "seccompProfile", struct("SeccompProfile", Map.of("type", TEXT)),
            "appArmorProfile", struct("AppArmorProfile", Map.of("type", TEXT)),
            "windowsOptions", struct("WindowsSecurityContextOptions", Map.of("hostProcess", FLAG)));
    Map<String, PodShape> ofPod = new HashMap<>(common);
    ofPod.put("sysctls", listOf(struct("Sysctl", Map.of("name", TEXT))));
    PodShape containers = listOf(container(common));
    PodShape hostPath = struct("HostPathVolumeSource", Map.of("path", TEXT));
    PodShape spec =
        struct(
            "PodSpec",
            Map.ofEntries(
                entry("hostNetwork", FLAG),
                entry("hostPID", FLAG),
                entry("hostIPC", FLAG),
                entry("securityContext", struct("PodSecurityContext", ofPod)),
                entry("volumes", listOf(struct("Volume", Map.of("hostPath", hostPath)))),
                entry("initContainers", containers),
                entry("containers", containers),
                entry("ephemeralContainers", containers)));
    PodShape annotations = new PodShape(JsonNodeType.OBJECT, "map[string]string", Map.of(), TEXT);
    return struct(
        "Pod",
        Map.of("spec", spec, "metadata", struct("ObjectMeta", Map.of("annotations", annotations))));
  }

  private static PodShape container(Map<String, PodShape> commonSettings) {
    PodShape names = listOf(scalar(JsonNodeType.STRING, "v1.Capability"));
    Map<String, PodShape> settings = new HashMap<>(commonSettings);
    settings.put("privileged", FLAG);
    settings.put("allowPrivilegeEscalation", FLAG);
    settings.put("procMount", TEXT);
    settings.put("capabilities", struct("Capabilities", Map.of("add", names, "drop", names)));
    PodShape port =
        struct("ContainerPort", Map.of("hostPort", scalar(JsonNodeType.NUMBER, "int32")));
    return struct(
        "Container",
        Map.of(
            "image",
            TEXT,
            "ports",
            listOf(port),
            "securityContext",
            struct("SecurityContext", settings)));
  }

  private static PodShape scalar(JsonNodeType type, String name) {
    return new PodShape(type, name, Map.of(), null);
  }

  private static PodShape struct(String name, Map<String, PodShape> fields) {
    return new PodShape(JsonNodeType.OBJECT, "v1." + name, Map.copyOf(fields), null);
  }

  private static PodShape listOf(PodShape element) {
    return new PodShape(JsonNodeType.ARRAY, "[]" + element.name, Map.of(), element);
  }
}
