package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.spi.Lookup;

/**
 * Keeps Sigstore's trusted roots current. The engine finds an implementation with {@link
 * java.util.ServiceLoader}. It asks for every image that needs a root, so only the first answer
 * about a repository may take long.
 */
@Incubating
@FunctionalInterface
public interface TrustedRootSource {
  /**
   * Returns the JSON of the repository's {@code trusted_root.json}, downloading with {@code web}.
   */
  Lookup<String> find(TufRepository repository, WebClient web, Deadline deadline);
}
