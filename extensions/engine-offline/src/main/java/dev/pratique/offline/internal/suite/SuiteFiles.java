package dev.pratique.offline.internal.suite;

import dev.pratique.Manifests;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds test files, and the files that they name. */
public final class SuiteFiles {
  private SuiteFiles() {}

  /**
   * Returns a file itself, or the files of this name below a folder, in order. Hidden folders are
   * searched too, since {@code .kyverno-test} is where suites are usually kept.
   */
  public static List<Path> below(Path root, String fileName) throws IOException {
    if (Files.isRegularFile(root)) {
      return List.of(root);
    }
    List<Path> found = new ArrayList<>();
    Set<Path> visited = new HashSet<>();
    Files.walkFileTree(
        root,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            return folder.endsWith(".git") || !visited.add(folder.toRealPath())
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (file.endsWith(fileName)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException problem)
              throws IOException {
            if (problem instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw problem;
          }
        });
    Collections.sort(found);
    return found;
  }

  /**
   * Returns the path in a field, taken from the folder of its file; null if it is empty or
   * malformed.
   */
  static @Nullable Path named(Field field, Path file) {
    String written = StrictFields.text(field);
    if (written.startsWith("http://") || written.startsWith("https://")) {
      field.error(
          Code.UNSUPPORTED,
          "a suite cannot name a URL",
          "download the file and keep it beside the suite");
      return null;
    }
    try {
      return written.isEmpty() ? null : tidied(file.resolveSibling(written));
    } catch (InvalidPathException e) {
      field.error(
          Code.INVALID_VALUE,
          "this is no path: " + e.getReason(),
          "name a file, relative to this one");
      return null;
    }
  }

  // Dropping `folder/..` makes messages shorter, but leads elsewhere if the folder is a link.
  private static Path tidied(Path path) {
    Path tidy = path.normalize();
    try {
      return !tidy.toString().isEmpty() && Files.isSameFile(path, tidy) ? tidy : path;
    } catch (IOException e) {
      return Files.exists(path) ? path : tidy;
    }
  }

  /**
   * Returns the resources and definitions that a {@code ClusterResource} file holds or names. Any
   * other document in it stands for itself.
   */
  public static Manifests clusterResources(Path file) {
    return (limits, documents, problems) ->
        Manifests.of(file)
            .read(
                limits,
                document -> {
                  if (!Json.text(document.tree(), "kind").equals("ClusterResource")) {
                    documents.accept(document);
                    return;
                  }
                  Field spec =
                      StrictFields.only(
                          Field.of(document, problems).get("spec"), List.of("crds", "resources"));
                  for (Field definitions : StrictFields.elements(spec.get("crds"))) {
                    Path path = named(definitions, file);
                    if (path != null) {
                      Manifests.of(path).read(limits, documents, problems);
                    }
                  }
                  Manifests.trees(
                          StrictFields.elements(spec.get("resources")).stream()
                              .map(Field::json)
                              .toList())
                      .read(limits, documents, problems);
                },
                problems);
  }
}
