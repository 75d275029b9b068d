package dev.pratique.internal.classic.validate.podsecurity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.List;

/**
 * A Pod, or the template of a controller.
 *
 * @param prefix the path of the template with a dot at its end; empty for a Pod
 * @param holders the spec, then the init, ordinary and ephemeral containers
 */
record Pod(String prefix, JsonNode annotations, List<Holder> holders) {
  private static final List<String> CONTAINER_LISTS =
      List.of("initContainers", "containers", "ephemeralContainers");

  /** Throws {@link EvaluationException} if the kind has no Pod, or a field has the wrong type. */
  static Pod in(JsonNode resource, Budget budget) {
    String kind = Json.text(resource, "kind");
    if (kind.equals("Pod")) {
      return of("", resource, budget);
    }
    List<String> path =
        PodControllers.ofKind(kind)
            .orElseThrow(() -> new EvaluationException("could not find correct resource type"))
            .templatePath();
    JsonNode template = resource;
    for (String step : path) {
      if (!template.isObject() && !Json.isAbsent(template)) {
        throw new EvaluationException(
            "what should hold the Pod template's `" + step + "` is not a map");
      }
      template = template.path(step);
    }
    return of(String.join(".", path) + ".", template, budget);
  }

  private static Pod of(String prefix, JsonNode pod, Budget budget) {
    PodShape.check(pod, prefix, budget);
    JsonNode spec = pod.path("spec");
    List<Holder> holders = new ArrayList<>();
    holders.add(Holder.of("", 0, spec));
    for (String list : CONTAINER_LISTS) {
      JsonNode containers = spec.path(list);
      budget.checkScratch(containers.size(), PodSecurityRule.BYTES_PER_FINDING);
      for (int i = 0; i < containers.size(); i++) {
        holders.add(Holder.of(list, i, containers.get(i)));
      }
    }
    return new Pod(prefix, pod.path("metadata").path("annotations"), holders);
  }

  Holder spec() {
    return holders.get(0);
  }

  List<Holder> containers() {
    return holders.subList(1, holders.size());
  }

  boolean runsOnWindows() {
    return Json.text(spec().json().path("os"), "name").equals("windows");
  }

  /** Returns the same Pod with one container that sets nothing. */
  Pod withBlankContainer() {
    return new Pod(prefix, annotations, List.of(spec(), Holder.of("containers", 0, Json.object())));
  }
}
