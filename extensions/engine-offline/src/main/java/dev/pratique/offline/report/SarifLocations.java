package dev.pratique.offline.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Position;
import dev.pratique.internal.value.json.Json;
import java.io.File;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Makes SARIF's locations, with paths from the root of the repository. Thread-safe. */
final class SarifLocations {
  private final Path fallback;
  private final Map<String, String> uris = new ConcurrentHashMap<>();

  SarifLocations(Path fallback) {
    this.fallback = fallback.toAbsolutePath().normalize();
  }

  ObjectNode of(Position position) {
    ObjectNode location = Json.object();
    ObjectNode physical = location.putObject("physicalLocation");
    physical
        .putObject("artifactLocation")
        .put("uri", uris.computeIfAbsent(position.file(), this::uri));
    // Code scanning shows no result without a line, so a rendered document is put on the first.
    ObjectNode region = physical.putObject("region").put("startLine", Math.max(1, position.line()));
    if (position.column() > 0) {
      region.put("startColumn", position.column());
    }
    return location;
  }

  private String uri(String name) {
    File file = new File(name);
    if (!file.exists()) {
      return file.isAbsolute() ? file.toURI().toASCIIString() : encoded(name);
    }
    Path path = file.toPath().toAbsolutePath().normalize();
    Path root = repositoryOf(path);
    return path.startsWith(root)
        ? encoded(root.relativize(path).toString())
        : path.toUri().toASCIIString();
  }

  // The fallback's own repository comes first, so that a submodule's files are found in it too.
  private Path repositoryOf(Path file) {
    return Stream.of(fallback, file)
        .flatMap(start -> gitRoot(start).stream())
        .filter(file::startsWith)
        .findFirst()
        .orElse(fallback);
  }

  private static Optional<Path> gitRoot(Path start) {
    return Stream.iterate(start, Objects::nonNull, Path::getParent)
        .filter(folder -> Files.exists(folder.resolve(".git")))
        .findFirst();
  }

  private static String encoded(String relative) {
    return URLEncoder.encode(relative.replace(File.separatorChar, '/'), UTF_8)
        .replace("+", "%20")
        .replace("%2F", "/");
  }
}
