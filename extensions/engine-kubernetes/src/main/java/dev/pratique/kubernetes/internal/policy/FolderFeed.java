package dev.pratique.kubernetes.internal.policy;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the policies in a folder by looking at it every so often, which also works for mounted
 * ConfigMaps and network drives. A folder with errors is not loaded at the start, since there is no
 * earlier version to fall back on. Later, each document stands or falls alone.
 */
public final class FolderFeed implements AutoCloseable {
  private static final Logger LOG = System.getLogger(FolderFeed.class.getName());

  private final Path folder;
  private final Policies policies;
  private final WorkQueue compiler = new WorkQueue("policies");
  private @Nullable SortedMap<Path, String> lastSeen;
  private @Nullable SortedMap<Path, String> lastLoaded;

  public FolderFeed(Path folder, Policies policies, Duration period) {
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder");
    }
    this.folder = folder;
    this.policies = policies;
    compiler.add(folder, this::look);
    compiler.every(folder, period, this::look);
  }

  private void look() {
    SortedMap<Path, String> now = versions();
    // A file that is being written may be empty for a moment; wait until it has settled.
    boolean settled = lastSeen == null || now.equals(lastSeen);
    lastSeen = now;
    if (settled && !now.equals(lastLoaded)) {
      load(now.keySet());
      lastLoaded = now;
      if (policies.refused().isEmpty()) {
        policies.markLoaded();
      } else if (!policies.isLoaded()) {
        LOG.log(Level.ERROR, "not ready until these are mended: {0}", policies.refused().keySet());
      }
    }
  }

  private SortedMap<Path, String> versions() {
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      SortedMap<Path, String> versions = new TreeMap<>();
      for (Path file : paths.filter(this::isPolicyFile).toList()) {
        BasicFileAttributes is = Files.readAttributes(file, BasicFileAttributes.class);
        versions.put(file, is.lastModifiedTime() + " " + is.size() + " " + is.fileKey());
      }
      return versions;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // A mounted ConfigMap holds each file twice, once below a hidden folder.
  private boolean isPolicyFile(Path path) {
    for (Path part : folder.relativize(path)) {
      if (part.toString().startsWith(".")) {
        return false;
      }
    }
    String name = path.toString().toLowerCase(Locale.ROOT);
    return (name.endsWith(".yaml") || name.endsWith(".yml") || name.endsWith(".json"))
        && !Files.isDirectory(path);
  }

  private void load(Set<Path> files) {
    Map<PolicyId, Manifest> found = new LinkedHashMap<>();
    List<Diagnostic> problems = new ArrayList<>();

    for (Path file : files) {
      Manifests.of(file)
          .read(Limits.defaults(), document -> add(document, found, problems), problems::add);
    }

    String errors = Policies.errors(problems);
    policies.setUnreadable(problems.stream().filter(Diagnostic::isError).toList());
    found.forEach(policies::put);
    if (errors.isEmpty()) {
      policies.documents().keySet().stream()
          .filter(id -> !found.containsKey(id))
          .forEach(policies::remove);
    } else {
      LOG.log(Level.ERROR, "no policy is removed until this is mended: {0}", errors);
    }
  }

  private static void add(
      Manifest document, Map<PolicyId, Manifest> found, List<Diagnostic> problems) {
    PolicyId id = PolicyId.of(Ref.of(document.tree()));
    Manifest first = found.putIfAbsent(id, document);
    if (first != null) {
      problems.add(
          Problem.error(
              Code.DUPLICATE_NAME,
              document.position(),
              id + " is also defined at " + first.position(),
              "rename or remove one of them"));
    }
  }

  @Override
  public void close() {
    compiler.close();
  }
}
