package dev.pratique.image.internal.credentials;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.Credentials;
import dev.pratique.internal.value.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs {@code docker-credential-NAME get}. Thread-safe. */
public final class CredentialHelpers {
  private static final int MAX_ANSWER_BYTES = 1 << 20;
  private static final String DOCKER_HUB = "https://index.docker.io/v1/";

  private final @Nullable Path folder;
  private final Cache<String, Optional<Credentials>> answers =
      CacheBuilder.newBuilder().maximumSize(256).expireAfterWrite(Duration.ofMinutes(1)).build();

  /** Takes the programs from a folder, or from the {@code PATH} if that is null. */
  public CredentialHelpers(@Nullable Path folder) {
    this.folder = folder;
  }

  public Optional<Credentials> ask(String helper, String registry, Deadline deadline) {
    if (!helper.chars().allMatch(c -> Character.isLetterOrDigit(c) || "-_.".indexOf(c) >= 0)) {
      throw unanswered("invalid credential helper " + Documents.quoted(helper));
    }
    String key = helper + " " + registry;
    Optional<Credentials> answer = answers.getIfPresent(key);
    if (answer == null) {
      String server = registry.equals(Repository.DOCKER_HUB) ? DOCKER_HUB : registry;
      answer = run("docker-credential-" + helper, server, deadline);
      answers.put(key, answer);
    }
    return answer;
  }

  private Optional<Credentials> run(String program, String server, Deadline deadline) {
    Process process;
    try {
      process =
          new ProcessBuilder(folder == null ? program : folder.resolve(program).toString(), "get")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw unanswered(program + " cannot be run");
    }
    // Ending the process and its children is what ends a read that hangs.
    CompletableFuture<Void> finished = new CompletableFuture<>();
    var unused =
        finished
            .orTimeout(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)
            .whenComplete(
                (nothing, timeout) -> {
                  List<ProcessHandle> children = process.descendants().toList();
                  process.toHandle().destroyForcibly();
                  children.forEach(ProcessHandle::destroyForcibly);
                });
    try (InputStream output = process.getInputStream()) {
      send(process, server);
      byte[] answer = output.readNBytes(MAX_ANSWER_BYTES);
      if (!process.waitFor(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)
          || deadline.isExpired()) {
        throw unanswered(program + " did not answer by the deadline");
      }
      return credentials(program, process.exitValue(), answer);
    } catch (IOException e) {
      throw unanswered(program + " broke off its answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unanswered(program + " was interrupted");
    } finally {
      finished.complete(null);
    }
  }

  private static void send(Process process, String server) {
    try (OutputStream input = process.getOutputStream()) {
      input.write(server.getBytes(UTF_8));
    } catch (IOException e) {
      // A helper with one login may answer without reading; its exit code tells.
    }
  }

  private static Optional<Credentials> credentials(String program, int exitCode, byte[] answer) {
    if (exitCode != 0) {
      if (new String(answer, UTF_8).contains("credentials not found")) {
        return Optional.empty();
      }
      throw unanswered(program + " failed with exit code " + exitCode);
    }
    JsonNode login = Documents.object(answer, "the answer of " + program);
    String user = Json.text(login, "Username");
    String secret = Json.text(login, "Secret");
    if (secret.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        user.equals("<token>")
            ? Credentials.identityToken(secret)
            : Credentials.password(user, secret));
  }
}
