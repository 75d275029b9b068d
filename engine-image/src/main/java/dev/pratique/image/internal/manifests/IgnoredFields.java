package dev.pratique.image.internal.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fields in which a resource may differ from its signed manifest. Immutable. */
final class IgnoredFields {
  /** What the API server, controllers and deployment tools fill in, by kind. */
  private static final Map<String, String> FILLED_IN =
      Map.of(
          "*",
          """
          status metadata.namespace metadata.uid metadata.generation metadata.resourceVersion
          metadata.creationTimestamp metadata.selfLink metadata.managedFields metadata.finalizers
          metadata.labels.app.kubernetes.io/instance metadata.annotations.namespace
          metadata.annotations.kubectl.kubernetes.io/last-applied-configuration
          metadata.annotations.control-plane.alpha.kubernetes.io/leader
          metadata.annotations.deployment.kubernetes.io/revision
          metadata.annotations.deprecated.daemonset.template.generation
          spec.dnsPolicy spec.restartPolicy spec.schedulerName spec.terminationGracePeriodSeconds
          spec.containers.*.imagePullPolicy spec.containers.*.terminationMessagePath
          spec.containers.*.terminationMessagePolicy""",
          "Pod",
          """
          spec.enableServiceLinks spec.preemptionPolicy spec.priority spec.priorityClassName
          spec.serviceAccount spec.serviceAccountName spec.tolerations spec.volumes.*.name
          spec.volumes.*.projected spec.volumes.*.configMap.defaultMode
          spec.containers.*.volumeMounts""",
          "Deployment",
          """
          spec.progressDeadlineSeconds spec.revisionHistoryLimit spec.strategy spec.securityContext
          spec.containers.*.ports.*.protocol spec.containers.*.resources""",
          "Service",
          """
          spec.type spec.clusterIP spec.clusterIPs spec.ports.*.nodePort spec.sessionAffinity
          spec.ipFamilies spec.ipFamilyPolicy spec.internalTrafficPolicy""",
          "ServiceAccount",
          "secrets.*.name imagePullSecrets.*.name",
          "CustomResourceDefinition",
          "spec.conversion.strategy spec.names.listKind",
          "Route",
          "spec.host",
          "*Policy",
          """
          metadata.annotations.pod-policies.kyverno.io/autogen-controllers spec.failurePolicy
          spec.background""");

  /** Where a resource holds the template of another, to which the same applies. */
  private static final List<String> TEMPLATES =
      List.of(
          "",
          "spec.template.",
          "spec.jobTemplate.",
          "spec.jobTemplate.spec.template.",
          "spec.volumeClaimTemplates.*.");

  private record Group(JsonNode objects, List<Wildcard> fields) {}

  private final Map<String, List<Wildcard>> defaults = new HashMap<>();
  private final List<Group> stated = new ArrayList<>();

  IgnoredFields(JsonNode ignoreFields) {
    FILLED_IN.forEach(
        (kind, fields) ->
            defaults.put(
                kind,
                Arrays.stream(fields.replace('\n', ' ').split(" ", -1))
                    .flatMap(field -> TEMPLATES.stream().map(template -> template + field))
                    .flatMap(field -> Stream.of(Wildcard.of(field), Wildcard.of(field + ".*")))
                    .toList()));
    for (JsonNode group : ignoreFields) {
      // As in Kyverno, a policy's pattern may match any part of a field's path.
      stated.add(
          new Group(
              group.path("objects"),
              Json.texts(group.path("fields")).stream()
                  .filter(field -> !field.isEmpty())
                  .map(field -> Wildcard.of("*" + field + "*"))
                  .toList()));
    }
  }

  List<Wildcard> of(JsonNode resource) {
    String kind = Json.text(resource, "kind");
    boolean isPolicy = Json.text(resource, "apiVersion").startsWith("kyverno.io/");
    List<Wildcard> fields = new ArrayList<>(defaults.getOrDefault("*", List.of()));
    fields.addAll(defaults.getOrDefault(isPolicy ? "*Policy" : kind, List.of()));
    for (Group group : stated) {
      boolean applies = group.objects.isEmpty();
      for (JsonNode selector : group.objects) {
        applies |= selects(selector, resource);
      }
      if (applies) {
        fields.addAll(group.fields);
      }
    }
    return fields;
  }

  private static boolean selects(JsonNode selector, JsonNode resource) {
    String apiVersion = Json.text(resource, "apiVersion");
    int slash = apiVersion.indexOf('/');
    return Map.of(
            "group", apiVersion.substring(0, Math.max(0, slash)),
            "version", apiVersion.substring(slash + 1),
            "kind", Json.text(resource, "kind"),
            "name", Json.text(resource.path("metadata"), "name"),
            "namespace", Json.text(resource.path("metadata"), "namespace"))
        .entrySet()
        .stream()
        .allMatch(
            part ->
                Json.text(selector, part.getKey()).isEmpty()
                    || Wildcard.matches(Json.text(selector, part.getKey()), part.getValue()));
  }
}
