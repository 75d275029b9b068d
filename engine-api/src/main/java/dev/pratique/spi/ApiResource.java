package dev.pratique.spi;

import static java.util.Objects.requireNonNull;

import dev.pratique.Incubating;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A kind as API discovery describes it. Immutable. */
public final class ApiResource {
  private final String group;
  private final String version;
  private final String kind;
  private final String plural;
  private final boolean namespaced;
  private final boolean guessed;

  private ApiResource(
      String apiVersion, String kind, String plural, boolean namespaced, boolean guessed) {
    int slash = apiVersion.indexOf('/');
    this.group = slash < 0 ? "" : apiVersion.substring(0, slash);
    this.version = apiVersion.substring(slash + 1);
    this.kind = requireNonNull(kind);
    this.plural = requireNonNull(plural);
    this.namespaced = namespaced;
    this.guessed = guessed;
  }

  /** Returns a kind whose resources live in namespaces. */
  public static ApiResource namespaced(String apiVersion, String kind, String plural) {
    return new ApiResource(apiVersion, kind, plural, true, false);
  }

  /** Returns a kind whose resources have no namespace. */
  public static ApiResource clusterScoped(String apiVersion, String kind, String plural) {
    return new ApiResource(apiVersion, kind, plural, false, false);
  }

  /** Returns the API group; empty for the core group. */
  public String group() {
    return group;
  }

  /** Returns the version within the group. */
  public String version() {
    return version;
  }

  /** Returns the group and version as a manifest has them. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** Returns the kind, such as {@code Deployment}. */
  public String kind() {
    return kind;
  }

  /** Returns the name in API paths, such as {@code deployments}. */
  public String plural() {
    return plural;
  }

  /** Returns whether the resources live in namespaces. */
  public boolean isNamespaced() {
    return namespaced;
  }

  /**
   * Returns the same kind, marked as inferred from its resources because no definition was at hand.
   * Rules then match it by any plural that its name can have.
   */
  @Incubating
  public ApiResource asGuess() {
    return new ApiResource(apiVersion(), kind, plural, namespaced, true);
  }

  /** Returns whether the plural and the scope are {@linkplain #asGuess guesses}. */
  @Incubating
  public boolean isGuess() {
    return guessed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ApiResource that
        && group.equals(that.group)
        && version.equals(that.version)
        && kind.equals(that.kind)
        && plural.equals(that.plural)
        && namespaced == that.namespaced
        && guessed == that.guessed;
  }

  @Override
  public int hashCode() {
    return Objects.hash(group, version, kind, plural, namespaced, guessed);
  }

  @Override
  public String toString() {
    return apiVersion() + "/" + kind;
  }
}
