package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.spi.Lookup;

/** Finds the host's own logins to registries, such as those of a cloud's workload identity. */
@FunctionalInterface
public interface CredentialSource {
  /**
   * Returns the login to a repository; absent to go on anonymously.
   *
   * @param registry as in {@link RegistryRequest#registry}
   */
  Lookup<Credentials> find(String registry, String repository, Deadline deadline);
}
