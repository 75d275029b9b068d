package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Controllers that keep their Pod template at the same place.
 *
 * @param prefix what the names of their rules start with
 * @param kinds as {@code match} spells them
 */
record Controllers(String prefix, List<String> kinds, List<String> templatePath) {
  private static final String ANNOTATION = "pod-policies.kyverno.io/autogen-controllers";
  private static final String CRON_JOB = "CronJob";
  private static final List<String> ALL =
      List.of(
          "DaemonSet",
          "Deployment",
          "Job",
          "ReplicaSet",
          "ReplicationController",
          "StatefulSet",
          CRON_JOB);

  /** Returns the controllers that a policy's annotation asks for; without one, all. */
  static List<Controllers> requestedBy(JsonNode policy) {
    JsonNode annotation = policy.path("metadata").path("annotations").path(ANNOTATION);
    List<String> names =
        switch (annotation.asText("all")) {
          case "all" -> ALL;
          case "none" -> List.of();
          default ->
              Splitter.on(',').trimResults().omitEmptyStrings().splitToList(annotation.asText());
        };
    List<Controllers> groups = new ArrayList<>();
    List<String> plain = names.stream().filter(name -> !name.equals(CRON_JOB)).toList();
    if (!plain.isEmpty()) {
      groups.add(new Controllers("autogen-", plain, List.of("spec", "template")));
    }
    if (names.contains(CRON_JOB)) {
      groups.add(
          new Controllers(
              "autogen-cronjob-",
              List.of(CRON_JOB),
              List.of("spec", "jobTemplate", "spec", "template")));
    }
    return groups;
  }

  static boolean isPodOrController(String kind) {
    return kind.equals("Pod") || ALL.contains(kind);
  }

  /** Returns the group that serves one of these kinds; null unless it is Kubernetes' own. */
  @Nullable String groupOf(String kind) {
    if (!ALL.contains(kind) || !kinds.contains(kind)) {
      return null;
    }
    return switch (kind) {
      case "Job", CRON_JOB -> "batch";
      case "ReplicationController" -> "";
      default -> "apps";
    };
  }

  /** Returns a pattern or patch for a Pod, moved to where the controller has its template. */
  JsonNode nest(JsonNode forPod) {
    return Json.with(Json.object(), templatePath, forPod);
  }
}
