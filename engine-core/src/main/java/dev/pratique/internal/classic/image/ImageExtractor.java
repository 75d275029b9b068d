package dev.pratique.internal.classic.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.model.ImageExtractorSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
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
  public static ImageExtractor compile(
      List<ImageExtractorSpec> extractors, TemplateCompiler templates) {
    if (extractors.isEmpty()) {
      return STANDARD;
    }
    Map<String, List<ImagePath>> paths = new HashMap<>(STANDARD.pathsByKind);
    for (ImageExtractorSpec kind : extractors) {
      if (kind.paths().isEmpty()) {
        kind.source()
            .error(
                Code.MISSING_FIELD,
                "`" + kind.kind() + "` has no image extractor",
                "add an entry with a `path`");
      }
      paths.put(
          kind.kind(),
          kind.paths().stream().map(entry -> ImagePath.compile(entry, templates)).toList());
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
    for (int i = 0; i < paths.size(); i++) {
      paths.get(i).collect(resource, environment, found);
    }
    return found;
  }

  /** Returns the variable {@code images}: empty if the resource has none. */
  public JsonNode variable(JsonNode resource, Environment environment) {
    ObjectNode groups = Json.smallObject(2);
    for (FoundImage found : extract(resource, environment)) {
      if (!groups.has(found.group())) {
        groups.set(found.group(), Json.smallObject(4));
      }
      ObjectNode group = (ObjectNode) groups.get(found.group());
      group.set(found.key(), found.image().toJson().put("jsonPointer", found.pointer()));
    }
    return groups;
  }

  private static Map<String, List<ImagePath>> standardPaths() {
    Map<String, List<ImagePath>> paths = new HashMap<>();
    paths.put("Pod", containersIn(List.of()));
    for (PodControllers.Controller controller : PodControllers.ALL) {
      paths.put(controller.kind(), containersIn(controller.templatePath()));
    }
    return paths;
  }

  private static List<ImagePath> containersIn(List<String> pod) {
    List<ImagePath> paths = new ArrayList<>();
    for (String list : List.of("initContainers", "containers", "ephemeralContainers")) {
      List<String> steps = new ArrayList<>(pod);
      steps.addAll(List.of("spec", list, "*"));
      paths.add(new ImagePath(list, List.copyOf(steps), "name", "image", null));
    }
    return List.copyOf(paths);
  }
}
