package dev.pratique.internal.classic.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the images in a resource. Immutable. */
public final class ImageExtractor {
  private static final ImageExtractor STANDARD = new ImageExtractor(standardPaths());

  private final Map<String, List<ImagePath>> pathsByKind;

  private ImageExtractor(Map<String, List<ImagePath>> pathsByKind) {
    this.pathsByKind = Map.copyOf(pathsByKind);
  }

  /** Returns the extractor for the containers of Pods and their controllers. */
  public static ImageExtractor standard() {
    return STANDARD;
  }

  /** Compiles a rule's {@code imageExtractors}. Kinds that it leaves out keep the standard ones. */
  public static ImageExtractor compile(Field extractors, TemplateCompiler templates) {
    if (!extractors.hasContent()) {
      return STANDARD;
    }
    Map<String, List<ImagePath>> paths = new HashMap<>(STANDARD.pathsByKind);
    for (Field kind : extractors.entries()) {
      if (!kind.hasContent()) {
        kind.error(
            Code.MISSING_FIELD,
            "`" + kind.key() + "` has no image extractor",
            "add an entry with a `path`");
      }
      paths.put(
          kind.key(),
          kind.elements().stream().map(entry -> ImagePath.compile(entry, templates)).toList());
    }
    return new ImageExtractor(paths);
  }

  /**
   * Returns the images in the order of the extractors, then of the resource. Throws {@link
   * EvaluationException} if one is malformed.
   */
  public List<FoundImage> extract(JsonNode resource, Environment environment) {
    List<ImagePath> paths = pathsByKind.get(Json.text(resource, "kind"));
    if (paths == null) {
      return List.of();
    }
    List<FoundImage> found = new ArrayList<>();
    for (ImagePath path : paths) {
      path.collect(resource, environment, found);
    }
    return found;
  }

  /** Returns the variable {@code images}: empty if the resource has none. */
  public JsonNode variable(JsonNode resource, Environment environment) {
    ObjectNode groups = Json.object();
    for (FoundImage found : extract(resource, environment)) {
      ObjectNode group =
          groups.get(found.group()) instanceof ObjectNode known
              ? known
              : groups.putObject(found.group());
      group.set(found.key(), found.image().toJson().put("jsonPointer", found.pointer()));
    }
    return groups;
  }

  private static Map<String, List<ImagePath>> standardPaths() {
    Map<String, List<ImagePath>> paths = new HashMap<>();
    paths.put("Pod", containersOf("spec"));
    paths.put("CronJob", containersOf("spec", "jobTemplate", "spec", "template", "spec"));
    List<ImagePath> inTemplate = containersOf("spec", "template", "spec");
    for (String kind :
        List.of(
            "DaemonSet",
            "Deployment",
            "Job",
            "ReplicaSet",
            "ReplicationController",
            "StatefulSet")) {
      paths.put(kind, inTemplate);
    }
    return paths;
  }

  private static List<ImagePath> containersOf(String... podSpec) {
    List<ImagePath> paths = new ArrayList<>();
    for (String list : List.of("initContainers", "containers", "ephemeralContainers")) {
      List<String> steps = new ArrayList<>(List.of(podSpec));
      steps.add(list);
      steps.add("*");
      paths.add(new ImagePath(list, List.copyOf(steps), "name", "image", null));
    }
    return List.copyOf(paths);
  }
}
