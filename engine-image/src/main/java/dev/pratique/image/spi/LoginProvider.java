package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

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
  final class Login {
    private final Credentials credentials;
    private final Duration lifetime;

    private Login(Credentials credentials, Duration lifetime) {
      this.credentials = requireNonNull(credentials);
      this.lifetime = requireNonNull(lifetime);
    }

    /** Returns a login that works for this long from now. */
    public static Login of(Credentials credentials, Duration lifetime) {
      return new Login(credentials, lifetime);
    }

    /** Returns what the registry is sent. */
    public Credentials credentials() {
      return credentials;
    }

    /** Returns how long it worked when it was made. */
    public Duration lifetime() {
      return lifetime;
    }
  }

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
