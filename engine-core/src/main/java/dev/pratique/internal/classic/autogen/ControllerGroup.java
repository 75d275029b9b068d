package dev.pratique.internal.classic.autogen;

import com.google.common.base.Splitter;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Controllers that keep their Pod template at the same place, and so share a generated rule.
 *
 * @param prefix what the names of their rules start with
 * @param kinds as {@code match} spells them
 */
record ControllerGroup(String prefix, List<String> kinds, List<String> templatePath) {

  /** Returns the controllers that a policy's annotation asks for; without one, all. */
  static List<ControllerGroup> requestedBy(Field annotation) {
    String text = annotation.json().asText("all");
    List<String> names =
        switch (text) {
          case "all" -> PodControllers.ALL.stream().map(PodControllers.Controller::kind).toList();
          case "none" -> List.of();
          default -> Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
        };
    return Stream.of(
            of("autogen-", PodControllers.TEMPLATE, names),
            of("autogen-cronjob-", PodControllers.JOB_TEMPLATE, names))
        .filter(group -> !group.kinds.isEmpty())
        .toList();
  }

  private static ControllerGroup of(String prefix, List<String> templatePath, List<String> names) {
    return new ControllerGroup(
        prefix,
        names.stream().filter(name -> templatePathOf(name).equals(templatePath)).toList(),
        templatePath);
  }

  /** A custom kind is taken to keep its template where most controllers do. */
  private static List<String> templatePathOf(String kind) {
    return PodControllers.ofKind(kind)
        .map(PodControllers.Controller::templatePath)
        .orElse(PodControllers.TEMPLATE);
  }

  /**
   * Returns the group with its kinds sorted and spelt like {@code apps/v1/Deployment}. The rules
   * that run do not name a version, so that they also reach a manifest of an older one.
   */
  ControllerGroup withKindsInFull() {
    return new ControllerGroup(
        prefix, kinds.stream().sorted().map(this::inFull).toList(), templatePath);
  }

  private String inFull(String kind) {
    String group = apiGroupOf(kind);
    return group == null ? kind : (group.isEmpty() ? "" : group + "/") + "v1/" + kind;
  }

  /** Returns the API group that serves one of these kinds; null unless it is Kubernetes' own. */
  @Nullable String apiGroupOf(String kind) {
    return kinds.contains(kind)
        ? PodControllers.ofKind(kind).map(PodControllers.Controller::group).orElse(null)
        : null;
  }
}
