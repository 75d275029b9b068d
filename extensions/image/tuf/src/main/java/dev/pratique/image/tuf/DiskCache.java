package dev.pratique.image.tuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/**
 * Keeps each repository's files as one JSON object of their names and their content in base64.
 * Nothing in it is trusted, and verification goes on without it.
 */
record DiskCache(Path folder) {
  private static final Logger LOG = System.getLogger(TufRoots.class.getName());
  private static final ObjectMapper JSON = new ObjectMapper();

  static Path usersFolder() {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home", ""));
    return (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache)).resolve("pratique/tuf");
  }

  Map<String, byte[]> read(String mirror, String initialRoot) {
    try {
      return requireNonNullElse(
          JSON.readValue(
              Files.readAllBytes(file(mirror, initialRoot)),
              new TypeReference<Map<String, byte[]>>() {}),
          Map.of());
    } catch (IOException e) {
      return Map.of();
    }
  }

  /** Replaces the file in one step, since several programs may share the folder. */
  void write(String mirror, String initialRoot, Map<String, byte[]> files) {

    try {
      Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", ".tmp");
      try {
        Files.write(draft, JSON.writeValueAsBytes(files));
        Files.move(draft, file(mirror, initialRoot), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      LOG.log(Level.WARNING, "the TUF cache in {0} cannot be written: {1}", folder, e);
    }
  }

  private Path file(String mirror, String initialRoot) {
    return folder.resolve(
        Hashing.sha256().hashString(mirror + "\n" + initialRoot, UTF_8) + ".json");
  }
}
