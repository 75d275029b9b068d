package dev.pratique.internal.document.input;

import dev.pratique.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Files, and the manifests below folders. Links are followed. Hidden entries are left out, which
 * keeps a mounted ConfigMap's files from being read three times.
 */
final class FileManifests implements SplittableManifests {
  private final List<Path> paths;

  FileManifests(List<Path> paths) {
    this.paths = List.copyOf(paths);
  }

  static boolean isManifestName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(".yaml") || lower.endsWith(".yml") || lower.endsWith(".json");
  }

  @Override
  public void parts(Limits limits, Consumer<DocumentPart> parts) {
    for (Path path : paths) {
      if (Files.isDirectory(path)) {
        splitFolder(path, new HashSet<>(), limits, parts);
      } else {
        splitFile(path, limits, parts);
      }
    }
  }

  private static void splitFolder(
      Path folder, Set<Path> visited, Limits limits, Consumer<DocumentPart> parts) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      if (visited.add(folder.toRealPath())) {
        listing.forEach(entries::add);
      }
    } catch (IOException e) {
      parts.accept(Unreadable.file(folder.toString(), e));
    } catch (DirectoryIteratorException e) {
      parts.accept(Unreadable.file(folder.toString(), new IOException(e.getMessage(), e)));
    }
    entries.sort(Comparator.comparing(Path::toString));
    for (Path entry : entries) {
      String name = String.valueOf(entry.getFileName());
      if (name.startsWith(".")) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        splitFolder(entry, visited, limits, parts);
      } else if (isManifestName(name)) {
        splitFile(entry, limits, parts);
      }
    }
  }

  private static void splitFile(Path file, Limits limits, Consumer<DocumentPart> parts) {
    try (InputStream in = Files.newInputStream(file)) {
      DocumentSplitter.split(file.toString(), in, limits, parts);
    } catch (IOException e) {
      parts.accept(Unreadable.file(file.toString(), e));
    }
  }
}
