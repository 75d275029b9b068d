package dev.pratique.offline.internal.defaults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The defaults of Kubernetes' own kinds that follow from other values of the resource. */
final class ComputedDefaults {
  private static final List<String> CONTAINERS =
      List.of("containers", "initContainers", "ephemeralContainers");

  private ComputedDefaults() {}

  static void applyTo(ObjectNode resource, String group, String kind) {
    JsonNode spec = resource.path("spec");
    switch (group + "/" + kind) {
      case "/Pod" -> pod(spec);
      case "/PodTemplate" -> podSpec(resource.at("/template/spec"));
      case "apps/Deployment", "apps/ReplicaSet", "apps/DaemonSet", "apps/StatefulSet" ->
          podSpec(spec.at("/template/spec"));
      case "batch/CronJob" -> podSpec(spec.at("/jobTemplate/spec/template/spec"));
      case "batch/Job" -> controllerWithTemplateLabels(resource);
      case "/ReplicationController" -> {
        controllerWithTemplateLabels(resource);
        setIfUnset(spec, "selector", spec.at("/template/metadata/labels"));
      }
      case "/Service" -> service(spec);
      case "/LimitRange" -> spec.path("limits").forEach(ComputedDefaults::limitRange);
      case "rbac.authorization.k8s.io/Role", "rbac.authorization.k8s.io/ClusterRole" ->
          resource.putIfAbsent("rules", resource.nullNode());
      case "/Secret" -> secret(resource);
      case "/Namespace" -> namespace(resource.path("metadata"));
      case "apiextensions.k8s.io/CustomResourceDefinition" -> names(spec.path("names"));
      default -> {}
    }
  }

  // A template gets neither of these; the Pods that are made from it do.
  private static void pod(JsonNode spec) {
    podSpec(spec);
    for (String list : List.of("containers", "initContainers")) {
      for (JsonNode container : spec.path(list)) {
        JsonNode resources = container.path("resources");
        copyMissing(resources.path("limits"), resources, "requests");
        if (spec.path("hostNetwork").asBoolean()) {
          container
              .path("ports")
              .forEach(port -> setIfUnset(port, "hostPort", port.path("containerPort")));
        }
      }
    }
  }

  private static void podSpec(JsonNode spec) {
    setIfUnset(spec, "serviceAccountName", spec.path("serviceAccount"));
    setIfUnset(spec, "serviceAccount", spec.path("serviceAccountName"));
    for (String list : CONTAINERS) {
      for (JsonNode container : spec.path(list)) {
        setIfUnset(container, "imagePullPolicy", pullPolicy(Json.text(container, "image")));
      }
    }
    for (JsonNode volume : spec.path("volumes")) {
      if (volume.size() == 1 && volume.has("name")) {
        setIfUnset(volume, "emptyDir", Json.object());
      }
    }
  }

  private static JsonNode pullPolicy(String image) {
    String name = image.substring(image.lastIndexOf('/') + 1);
    String tagged = name.contains("@") ? name.substring(0, name.indexOf('@')) : name;
    boolean isLatest =
        tagged.endsWith(":latest") || !(name.isEmpty() || name.contains(":") || name.contains("@"));
    return TextNode.valueOf(isLatest ? "Always" : "IfNotPresent");
  }

  private static void controllerWithTemplateLabels(JsonNode resource) {
    podSpec(resource.at("/spec/template/spec"));
    if (resource.at("/metadata/labels").isEmpty()) {
      copyMissing(
          resource.at("/spec/template/metadata/labels"), resource.path("metadata"), "labels");
    }
  }

  private static void service(JsonNode spec) {
    spec.path("ports").forEach(port -> setIfUnset(port, "targetPort", port.path("port")));
    if (Json.text(spec, "type").equals("ClusterIP") && !spec.path("externalIPs").isEmpty()) {
      setIfUnset(spec, "externalTrafficPolicy", TextNode.valueOf("Cluster"));
    }
  }

  private static void limitRange(JsonNode limit) {
    if (Json.text(limit, "type").equals("Container")) {
      copyMissing(limit.path("max"), limit, "default");
      copyMissing(limit.path("default"), limit, "defaultRequest");
      copyMissing(limit.path("min"), limit, "defaultRequest");
    }
  }

  private static void secret(ObjectNode secret) {
    if (secret.path("stringData").isObject()) {
      ObjectNode data = Json.shallowCopy(secret.path("data"));
      for (Map.Entry<String, JsonNode> field : secret.remove("stringData").properties()) {
        byte[] text = field.getValue().asText("").getBytes(UTF_8);
        data.put(field.getKey(), Base64.getEncoder().encodeToString(text));
      }
      secret.set("data", data);
    }
  }

  private static void namespace(JsonNode metadata) {
    if (metadata instanceof ObjectNode fields && fields.hasNonNull("name")) {
      fields.set(
          "labels",
          Json.shallowCopy(fields.path("labels"))
              .set("kubernetes.io/metadata.name", fields.get("name")));
    }
  }

  private static void names(JsonNode names) {
    String kind = Json.text(names, "kind");
    setIfUnset(names, "singular", TextNode.valueOf(kind.toLowerCase(Locale.ROOT)));
    setIfUnset(names, "listKind", TextNode.valueOf(kind + "List"));
  }

  private static void copyMissing(JsonNode from, JsonNode owner, String map) {
    for (Map.Entry<String, JsonNode> entry : from.properties()) {
      setIfUnset(owner, map, Json.object());
      setIfUnset(owner.path(map), entry.getKey(), entry.getValue());
    }
  }

  private static void setIfUnset(JsonNode owner, String name, JsonNode value) {
    if (owner instanceof ObjectNode fields
        && !value.isMissingNode()
        && DefaultsTable.isUnset(fields.path(name))) {
      fields.set(name, value.deepCopy());
    }
  }
}
