package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One place where a resource names an image.
 *
 * @param group the list that holds it: one of {@link #CONTAINER_GROUPS}, or an extractor's
 * @param container the name of its container; empty for what an extractor found
 * @param pointer where the container is; empty for what an extractor found
 */
record ImageUse(String group, String container, String image, String pointer) {
  static final List<String> CONTAINER_GROUPS =
      List.of("containers", "initContainers", "ephemeralContainers");

  /** Returns the JSON pointer to the Pod spec of a subject; empty if it is no Pod or controller. */
  static Optional<String> podSpecOf(Subject subject) {
    if (subject.request().isPayload()) {
      return Optional.empty();
    }
    if (subject.group().isEmpty() && subject.plural().equals("pods")) {
      return Optional.of("/spec");
    }
    return PodControllers.ALL.stream()
        .filter(
            each -> each.group().equals(subject.group()) && each.plural().equals(subject.plural()))
        .findFirst()
        .map(each -> "/" + String.join("/", each.templatePath()) + "/spec");
  }

  static List<ImageUse> inContainers(JsonNode object, String podSpec) {
    List<ImageUse> uses = new ArrayList<>();
    for (String group : CONTAINER_GROUPS) {
      int index = 0;
      for (JsonNode container : object.at(podSpec).path(group)) {
        uses.add(
            new ImageUse(
                group,
                Json.text(container, "name"),
                Json.text(container, "image"),
                podSpec + "/" + group + "/" + index++));
      }
    }
    return uses;
  }

  boolean hasDigest() {
    return image.contains("@");
  }

  /**
   * Returns what an update has to keep to leave this use alone. The order of containers may change.
   */
  List<String> identity() {
    return List.of(group, container, image);
  }
}
