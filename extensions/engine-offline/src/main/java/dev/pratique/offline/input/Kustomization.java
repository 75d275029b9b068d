package dev.pratique.offline.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.Json;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The files and folders that one {@code kustomization.yaml} names, by their real paths.
 *
 * @param members its resources, bases, components and charts
 * @param fragments its patches and the other files that are no resources by themselves
 */
record Kustomization(Path file, boolean isComponent, Set<Path> members, Set<Path> fragments) {
  static final List<String> FILE_NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

  private static final List<String> MEMBERS = List.of("resources", "bases", "components");
  private static final List<String> FRAGMENTS =
      List.of(
          "patches",
          "patchesStrategicMerge",
          "patchesJson6902",
          "replacements",
          "configurations",
          "crds",
          "generators",
          "transformers",
          "validators",
          "configMapGenerator",
          "secretGenerator",
          "helmCharts");
  private static final List<String> PATHS_IN_ENTRY =
      List.of("path", "files", "envs", "valuesFile", "additionalValuesFiles");

  /** Throws {@link InvalidInputException} if the file cannot be read. */
  static Kustomization read(Path file) {
    Set<Path> members = new HashSet<>();
    Set<Path> fragments = new HashSet<>();
    boolean isComponent = false;
    for (Manifest document : Manifests.of(file).read()) {
      JsonNode tree = document.tree();
      isComponent = Json.text(tree, "kind").equals("Component");
      MEMBERS.forEach(field -> collect(tree.path(field), file, members));
      FRAGMENTS.forEach(field -> collect(tree.path(field), file, fragments));
      collect(tree.path("openapi"), file, fragments);
      collectCharts(tree, file, members);
    }
    return new Kustomization(file, isComponent, members, fragments);
  }

  Path folder() {
    return FolderScan.real(file.resolveSibling("."));
  }

  private static void collectCharts(JsonNode tree, Path file, Set<Path> into) {
    String home = Json.text(tree.path("helmGlobals"), "chartHome");
    for (JsonNode chart : tree.path("helmCharts")) {
      String name = Json.text(chart, "name");
      String version = Json.text(chart, "version");
      // Kustomize downloads each version of a chart into a folder of its own.
      String below =
          chart.hasNonNull("repo") && !version.isEmpty() ? name + "-" + version + "/" + name : name;
      collect(TextNode.valueOf((home.isEmpty() ? "charts" : home) + "/" + below), file, into);
    }
  }

  private static void collect(JsonNode value, Path file, Set<Path> into) {
    if (value.isArray()) {
      value.forEach(entry -> collect(entry, file, into));
    } else if (value.isObject()) {
      PATHS_IN_ENTRY.forEach(field -> collect(value.path(field), file, into));
    } else if (value.isTextual()) {
      // A generator's file may be written as KEY=PATH.
      String path = value.textValue().substring(value.textValue().indexOf('=') + 1);
      try {
        into.add(FolderScan.real(file.resolveSibling(path)));
      } catch (InvalidPathException e) {
        // An inline patch or a URL names no file here.
      }
    }
  }
}
