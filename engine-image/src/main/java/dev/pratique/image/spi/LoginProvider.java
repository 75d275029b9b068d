package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.spi.Lookup;
import java.time.Duration;

/**
 * Logs in to one cloud's registries with the host's identity there. The engine finds
 * implementations with {@link java.util.ServiceLoader}, calls them on threads of its own, and asks
 * again before a login expires.
 */
@Incubating
public interface LoginProvider {
  /** Credentials, and how long from now they will work. */
  record Login(Credentials credentials, Duration lifetime) {}

  /** Returns what a policy's {@code providers} call it, such as {@code amazon}. */
  String name();

  /**
   * Returns whether a registry is this cloud's. No other is ever sent its logins.
   *
   * @param registry as in {@link RegistryRequest#registry}
   */
  boolean serves(String registry);

  /** Returns a login to a registry that it serves; absent if the host has no identity. */
  Lookup<Login> logIn(String registry, Deadline deadline);
}
