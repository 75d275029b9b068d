package dev.pratique.offline.input;

import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sorts what lies below a folder into plain files, charts and kustomizations, in the order of their
 * names. Links are followed, and hidden entries are left out.
 */
final class FolderScan {
  static final String CHART_FILE = "Chart.yaml";

  private final List<Path> files = new ArrayList<>();
  private final List<Path> charts = new ArrayList<>();
  private final List<Path> templates = new ArrayList<>();
  private final List<Kustomization> kustomizations = new ArrayList<>();
  private final List<Diagnostic> problems = new ArrayList<>();
  private final Set<Path> visited = new HashSet<>();
  private final PathFilter filter;

  FolderScan(Path folder, PathFilter filter) {
    this.filter = filter;
    visit(folder, false);
  }

  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  /** Returns the YAML and JSON files outside charts. */
  List<Path> files() {
    return files;
  }

  /** Returns the folders of the charts, without those that are part of another. */
  List<Path> charts() {
    return charts;
  }

  /** Returns the YAML and JSON files within charts. */
  List<Path> chartFiles() {
    return templates;
  }

  List<Kustomization> kustomizations() {
    return kustomizations;
  }

  List<Diagnostic> problems() {
    return problems;
  }

  private void visit(Path folder, boolean isInChart) {
    boolean isChart = !isInChart && isChosen(folder.resolve(CHART_FILE));
    List<Path> entries = list(folder);
    if (isChart && !entries.isEmpty()) {
      charts.add(folder);
    }
    for (Path entry : entries) {
      String name = String.valueOf(entry.getFileName());
      if (name.startsWith(".") || filter.excludes(entry)) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        visit(entry, isInChart || isChart);
      } else if (Kustomization.FILE_NAMES.contains(name) && !isInChart) {
        addKustomization(entry);
      } else if (isManifestName(name) && filter.accepts(entry)) {
        (isInChart || isChart ? templates : files).add(entry);
      }
    }
  }

  private boolean isChosen(Path file) {
    return Files.isRegularFile(file) && filter.accepts(file);
  }

  private void addKustomization(Path file) {
    try {
      if (filter.accepts(file)) {
        kustomizations.add(Kustomization.read(file));
      }
    } catch (InvalidInputException e) {
      problems.addAll(e.diagnostics());
    }
  }

  private List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return visited.add(folder.toRealPath())
          ? entries.sorted(Comparator.comparing(Path::toString)).toList()
          : List.of();
    } catch (IOException | UncheckedIOException e) {
      problems.add(ResourceFiles.unreadable(folder.toString(), e));
      return List.of();
    }
  }

  static boolean isManifestName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(".yaml") || lower.endsWith(".yml") || lower.endsWith(".json");
  }
}
