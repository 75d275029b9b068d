package dev.pratique.offline.input;

import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.Chunks;
import dev.pratique.offline.internal.file.HelmSources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Decides how each thing in one folder is read: as it is, rendered, or not at all. */
final class FolderResources {
  private static final Pattern TEMPLATE_ACTION = Pattern.compile("\\{\\{");

  private final FolderScan scan;
  private final PathFilter filter;
  private final LeftOut leftOut;
  private final Consumer<SavedStream> opened;
  private final List<Manifests> sources = new ArrayList<>();

  FolderResources(Path folder, PathFilter filter, LeftOut leftOut, Consumer<SavedStream> opened) {
    this.scan = new FolderScan(folder, filter);
    this.filter = filter;
    this.leftOut = leftOut;
    this.opened = opened;
    scan.problems().forEach(problem -> sources.add(Chunks.failing(problem)));
  }

  /** Reads what can be read without rendering, which includes a template without actions. */
  List<Manifests> unrendered() {
    Set<Path> fragments = new HashSet<>();
    scan.kustomizations().forEach(each -> fragments.addAll(each.fragments()));
    scan.kustomizations().forEach(each -> fragments.removeAll(each.members()));
    for (Path file : scan.files()) {
      if (!fragments.isEmpty() && fragments.contains(FolderScan.real(file))) {
        leftOut.unrendered(file);
      } else {
        addPlain(file);
      }
    }
    for (Path file : scan.chartFiles()) {
      if (isTemplate(file) && FoundFile.contains(file, TEMPLATE_ACTION)) {
        leftOut.unrendered(file);
      } else if (isChartSetting(file) && !isTemplate(file)) {
        leftOut.noResource(file);
      } else {
        addPlain(file);
      }
    }
    return sources;
  }

  List<Manifests> rendered(Renderer renderer) {
    Set<Path> covered = new HashSet<>();
    List<Kustomization> built = toBuild(covered);
    scan.files().stream()
        .filter(file -> covered.isEmpty() || !covered.contains(FolderScan.real(file)))
        .forEach(this::addPlain);
    // A chart's folder may hold manifests that Helm does not render, such as examples.
    scan.chartFiles().stream()
        .filter(file -> !isTemplate(file) && !isIn("crds", file))
        .filter(file -> !isChartSetting(file))
        .filter(file -> !covered.contains(FolderScan.real(file)))
        .forEach(this::addPlain);
    scan.charts().stream()
        .filter(chart -> !covered.contains(FolderScan.real(chart)))
        .forEach(chart -> addChart(chart, renderer));
    built.forEach(kustomization -> addKustomization(kustomization, renderer));
    return sources;
  }

  private void addPlain(Path file) {
    sources.add(new FoundFile(file, leftOut::noResource));
  }

  private static boolean isChartSetting(Path file) {
    return String.valueOf(file.getFileName()).matches("Chart\\.yaml|values.*");
  }

  private static boolean isTemplate(Path file) {
    return isIn("templates", file);
  }

  /** Returns whether a file is below this folder of a chart or of one of its subcharts. */
  private static boolean isIn(String folder, Path file) {
    for (Path at = file.getParent(); at != null; at = at.getParent()) {
      if (at.endsWith(folder) && Files.exists(at.resolveSibling(FolderScan.CHART_FILE))) {
        return true;
      }
    }
    return false;
  }

  /** A base is checked as its overlays change it, since that is what reaches a cluster. */
  private List<Kustomization> toBuild(Set<Path> covered) {
    Map<Path, Kustomization> byFolder = new LinkedHashMap<>();
    Set<Path> used = new HashSet<>();
    for (Kustomization each : scan.kustomizations()) {
      byFolder.put(each.folder(), each);
      used.addAll(each.members());
      used.addAll(each.fragments());
    }
    List<Kustomization> built = new ArrayList<>();
    // The second round finds those that only a cycle or an unused component leads to.
    for (Set<Path> passedOver : List.of(used, covered)) {
      byFolder.forEach(
          (folder, each) -> {
            if (!each.isComponent() && !passedOver.contains(folder)) {
              built.add(each);
              cover(folder, byFolder, covered);
            }
          });
    }
    byFolder.values().forEach(each -> leaveOutPatchesOfUnused(each, covered));
    return built;
  }

  private void leaveOutPatchesOfUnused(Kustomization kustomization, Set<Path> covered) {
    if (!covered.contains(kustomization.folder())) {
      leftOut.unusedComponent(kustomization.file());
      covered.addAll(kustomization.fragments());
    }
  }

  private static void cover(Path path, Map<Path, Kustomization> byFolder, Set<Path> covered) {
    Kustomization kustomization = byFolder.get(path);
    if (covered.add(path) && kustomization != null) {
      kustomization.members().forEach(member -> cover(member, byFolder, covered));
      kustomization.fragments().forEach(fragment -> cover(fragment, byFolder, covered));
    }
  }

  private void addChart(Path chart, Renderer renderer) {
    Path file = chart.resolve(FolderScan.CHART_FILE);
    try {
      if (Manifests.of(file).read().stream()
          .anyMatch(document -> Json.text(document.tree(), "type").equals("library"))) {
        return;
      }
      SavedStream output = renderer.helm(chart);
      // Helm starts a template's name with the chart's name, which need not be its folder's.
      UnaryOperator<Manifests> located =
          RenderedManifest.from(
              document ->
                  Optional.of(
                      HelmSources.templateOf(document)
                          .map(name -> chart.resolve(name.substring(name.indexOf('/') + 1)))
                          .orElse(file)
                          .toString()));
      add(
          output,
          all ->
              located
                  .apply(all)
                  .filter(document -> !filter.excludes(Path.of(document.position().file()))));
    } catch (Renderer.Failure e) {
      sources.add(Chunks.failing(e.at(file)));
    } catch (InvalidInputException e) {
      e.diagnostics().forEach(problem -> sources.add(Chunks.failing(problem)));
    }
  }

  private void addKustomization(Kustomization kustomization, Renderer renderer) {
    Optional<String> file = Optional.of(kustomization.file().toString());
    try {
      add(
          renderer.kustomize(kustomization.file().resolveSibling(".").normalize()),
          RenderedManifest.from(document -> file));
    } catch (Renderer.Failure e) {
      sources.add(Chunks.failing(e.at(kustomization.file())));
    }
  }

  private void add(SavedStream output, UnaryOperator<Manifests> view) {
    opened.accept(output);
    Chunks.Source source =
        (limits, chunks) -> output.cut(limits, chunk -> chunks.accept(chunk.through(view)));
    sources.add(source);
  }
}
