package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pratique.Deadline;
import dev.pratique.image.internal.credentials.CredentialHelpers;
import dev.pratique.image.internal.credentials.Logins;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.spi.CredentialSource;
import dev.pratique.image.spi.Credentials;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The logins in a Docker {@code config.json}. The file is read for each lookup, so a mounted Secret
 * may change; a missing file has no logins. Thread-safe.
 */
public final class DockerConfig implements CredentialSource {
  private final Path file;
  private final @Nullable CredentialHelpers helpers;

  private DockerConfig(Path file, @Nullable CredentialHelpers helpers) {
    this.file = file;
    this.helpers = helpers;
  }

  /** Returns the logins in this file. */
  public static DockerConfig of(Path file) {
    return new DockerConfig(requireNonNull(file), null);
  }

  /** Returns the logins in {@code $DOCKER_CONFIG}, or else in {@code ~/.docker}. */
  public static DockerConfig fromEnvironment() {
    String folder = System.getenv().getOrDefault("DOCKER_CONFIG", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home", ""));
    return of(
        (folder.isEmpty() ? Path.of(home, ".docker") : Path.of(folder)).resolve("config.json"));
  }

  /**
   * Returns a copy that also runs the programs which {@code credHelpers} and {@code credsStore}
   * name, from the {@code PATH}. Their answers are kept for a minute.
   */
  public DockerConfig withHelpers() {
    return new DockerConfig(file, new CredentialHelpers(null));
  }

  /** Is like {@link #withHelpers()}, but runs only the programs in this folder. */
  public DockerConfig withHelpers(Path folder) {
    return new DockerConfig(file, new CredentialHelpers(folder.toAbsolutePath()));
  }

  @Override
  public Lookup<Credentials> find(String registry, String repository, Deadline deadline) {
    try {
      byte[] content = Files.readAllBytes(file);
      if (new String(content, UTF_8).isBlank()) {
        return Lookup.absent();
      }
      Logins logins = new Logins(Documents.object(content, "the file"));
      Optional<Credentials> found = Optional.empty();
      String helper = logins.helper(registry);
      if (helpers != null && !helper.isEmpty()) {
        found = helpers.ask(helper, registry, deadline);
      }
      return Lookup.ofNullable(found.or(() -> logins.find(registry, repository)).orElse(null));
    } catch (NoSuchFileException e) {
      return Lookup.absent();
    } catch (IOException e) {
      return Lookup.failed(file + " is unreadable");
    } catch (ImageException e) {
      return Lookup.failed(file + ": " + e.getMessage());
    }
  }
}
