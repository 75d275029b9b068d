package dev.pratique.image.tuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.Deadline;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.spi.WebClient;
import dev.pratique.spi.Lookup;
import dev.sigstore.tuf.RootProvider;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a repository's files and its initial root come from. */
record Mirror(TufRepository repository, WebClient web) {
  private static final String PUBLIC_ROOT = "dev/sigstore/tuf/sigstore-tuf-root/root.json";
  private static final int MAX_ROOT_BYTES = 1 << 20;
  private static final Duration DOWNLOAD_TIME = Duration.ofSeconds(20);

  static void requireAddress(String url) {
    if (!url.matches("(https?://[^/\\s]|file:///)\\S*")) {
      throw new IllegalArgumentException("`" + url + "` is no https, http or file URL");
    }
  }

  /** Returns its address, without a login that it may hold. */
  String address() {
    return repository.mirror().replaceFirst("//[^/]*@", "//");
  }

  /** Returns a file of the repository; null if it has none of that name. */
  byte @Nullable [] read(String path, int maxBytes) throws IOException {
    String base = repository.mirror();
    return download(URI.create(base + (base.endsWith("/") ? "" : "/") + path), maxBytes);
  }

  String initialRoot() throws IOException {
    String location = repository.rootLocation();
    if (!repository.root().isEmpty()) {
      return repository.root();
    }
    if (location.isEmpty()) {
      return RootProvider.fromResource(PUBLIC_ROOT).get();
    }
    if (location.startsWith("http://")) {
      throw new IOException("nothing vouches for the initial root, so it has to come over HTTPS");
    }
    byte[] root =
        download(
            location.contains("://") ? URI.create(location) : Path.of(location).toUri(),
            MAX_ROOT_BYTES);
    if (root == null) {
      throw new IOException("there is no initial root at " + location);
    }
    return new String(root, UTF_8);
  }

  private byte @Nullable [] download(URI address, int maxBytes) throws IOException {
    if (address.getScheme().equals("file")) {
      Path file = Path.of(address);
      if (!Files.isRegularFile(file)) {
        return null;
      }
      if (Files.size(file) > maxBytes) {
        throw new IOException(file + " is larger than " + maxBytes + " bytes");
      }
      return Files.readAllBytes(file);
    }
    Lookup<byte[]> reply = web.get(address, maxBytes, Deadline.after(DOWNLOAD_TIME));
    if (reply.failure().isPresent()) {
      throw new IOException(reply.failure().get());
    }
    return reply.value().orElse(null);
  }
}
