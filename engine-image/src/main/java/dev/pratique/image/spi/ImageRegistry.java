package dev.pratique.image.spi;

import dev.pratique.Incubating;

/**
 * Serves the content of image registries. The engine checks every digest itself, and looks for
 * referrers under the fallback tag where they are absent.
 *
 * <pre>{@code
 * ImageRegistry mirror = request -> http.fetch(request.withRegistry("mirror.example"));
 * }</pre>
 */
@FunctionalInterface
public interface ImageRegistry {
  /**
   * Returns exactly the bytes that are stored; for referrers, one OCI index that lists them all.
   */
  RegistryReply fetch(RegistryRequest request);

  /**
   * Answers a request for a manifest of which only the digest is wanted, with {@link
   * RegistryReply#digest(String)} or as {@link #fetch} does. Registries may count a fetch as a
   * pull.
   */
  @Incubating
  default RegistryReply resolve(RegistryRequest request) {
    return fetch(request);
  }
}
