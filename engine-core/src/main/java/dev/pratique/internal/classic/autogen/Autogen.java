package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Decides which rules of a policy get versions for Pod controllers. */
public final class Autogen {
  /** A rule for controllers, placed where its origin was written. */
  public record Generated(String origin, Field rule, UnaryOperator<Matcher> narrowing) {}

  private Autogen() {}

  /**
   * Returns whether a rule has the name of a generated one, as in a policy saved from an old
   * cluster.
   */
  public static boolean looksGenerated(Field rule) {
    return rule.get("name").text().startsWith("autogen-");
  }

  public static List<Generated> expand(Field policy) {
    List<Field> rules = policy.get("spec").get("rules").elements();
    // One rule that cannot be carried over switches the whole policy off, as in Kyverno.
    if (rules.stream().anyMatch(rule -> preventsAutogen(rule.json()))
        || rules.stream().noneMatch(rule -> namesWorkload(rule.json()))) {
      return List.of();
    }
    List<Controllers> requested = Controllers.requestedBy(policy.json());
    List<Generated> generated = new ArrayList<>();
    for (Field rule : rules) {
      if (!looksGenerated(rule) && isAboutPods(rule.json())) {
        for (Controllers controllers : requested) {
          generated.add(
              new Generated(
                  rule.get("name").text(),
                  rule.rewritten(new RuleRewriter(controllers).rewrite(rule.json())),
                  matcher -> new ControllerMatcher(matcher, controllers)));
        }
      }
    }
    return generated;
  }

  private static boolean preventsAutogen(JsonNode rule) {
    if (!rule.path("generate").isEmpty() || usesJsonPatch(rule.path("mutate"), 1)) {
      return true;
    }
    for (JsonNode resources : allResources(rule)) {
      List<String> kinds = Json.texts(resources.path("kinds"));
      // Names, labels and annotations of a Pod say nothing about its controller's.
      if (!Json.text(resources, "name").isEmpty()
          || !resources.path("names").isEmpty()
          || resources.hasNonNull("selector")
          || resources.hasNonNull("annotations")
          || (kinds.size() > 1 && namesPod(kinds))) {
        return true;
      }
    }
    return false;
  }

  private static boolean usesJsonPatch(JsonNode mutation, int loopsToEnter) {
    for (JsonNode entry : mutation.path("foreach")) {
      if (loopsToEnter > 0 && usesJsonPatch(entry, loopsToEnter - 1)) {
        return true;
      }
    }
    return !Json.text(mutation, "patchesJson6902").isEmpty();
  }

  private static boolean namesWorkload(JsonNode rule) {
    return kinds(allResources(rule)).stream().anyMatch(Controllers::isPodOrController);
  }

  private static boolean isAboutPods(JsonNode rule) {
    List<String> excluded = kinds(resources(rule.path("exclude")));
    return namesPod(kinds(resources(rule.path("match"))))
        && (excluded.isEmpty() || namesPod(excluded))
        && rule.path("mutate").path("targets").isEmpty()
        && !usesJsonPatch(rule.path("mutate"), Integer.MAX_VALUE)
        && !rule.path("validate").has("manifests");
  }

  /** As in Kyverno, a subresource such as {@code Pod/exec} counts. */
  static boolean namesPod(List<String> kinds) {
    return kinds.stream()
        .flatMap(kind -> KindSelector.parse(kind).stream())
        .anyMatch(parsed -> parsed.kind().toString().equals("Pod"));
  }

  private static List<String> kinds(List<JsonNode> resources) {
    List<String> kinds = new ArrayList<>();
    resources.forEach(each -> kinds.addAll(Json.texts(each.path("kinds"))));
    return kinds;
  }

  private static List<JsonNode> allResources(JsonNode rule) {
    List<JsonNode> all = resources(rule.path("match"));
    all.addAll(resources(rule.path("exclude")));
    return all;
  }

  private static List<JsonNode> resources(JsonNode block) {
    List<JsonNode> resources = new ArrayList<>();
    resources.add(block.path("resources"));
    block.path("any").forEach(filter -> resources.add(filter.path("resources")));
    block.path("all").forEach(filter -> resources.add(filter.path("resources")));
    return resources;
  }
}
