package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

import dev.pratique.Deadline;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a registry for one thing. Immutable: each {@code with} method returns a copy. */
public final class RegistryRequest {
  private static final int DEFAULT_MAX_BYTES = 4 << 20;

  /** What is asked for. More constants may be added. */
  public enum Kind {
    /** A manifest or an index, by tag or digest. */
    MANIFEST("manifests"),
    /** A layer or a configuration, by digest. */
    BLOB("blobs"),
    /** The manifests that have this digest as their subject. */
    REFERRERS("referrers");

    private final String segment;

    Kind(String segment) {
      this.segment = segment;
    }
  }

  private final Kind kind;
  private final String registry;
  private final String repository;
  private final String reference;
  private final Deadline deadline;
  private final int maxBytes;
  private final @Nullable Credentials credentials;
  private final boolean insecure;

  private RegistryRequest(
      Kind kind,
      String registry,
      String repository,
      String reference,
      Deadline deadline,
      int maxBytes,
      @Nullable Credentials credentials,
      boolean insecure) {
    this.kind = requireNonNull(kind);
    this.registry = checked("registry", registry, ".-:[]");
    this.repository = checked("repository", repository, "._-/");
    this.reference = checked("tag or digest", reference, "._-:");
    this.deadline = requireNonNull(deadline);
    this.maxBytes = maxBytes;
    this.credentials = credentials;
    this.insecure = insecure;
  }

  /**
   * Returns an anonymous request for at most 4 MiB.
   *
   * @throws IllegalArgumentException if a name has characters that would change the meaning of a
   *     URL
   */
  public static RegistryRequest of(
      Kind kind, String registry, String repository, String reference, Deadline deadline) {
    return new RegistryRequest(
        kind, registry, repository, reference, deadline, DEFAULT_MAX_BYTES, null, false);
  }

  /** Returns what is asked for. */
  public Kind kind() {
    return kind;
  }

  /** Returns the host, with its port if it has one. Docker Hub is {@code docker.io}. */
  public String registry() {
    return registry;
  }

  /** Returns the repository within the registry, such as {@code library/nginx}. */
  public String repository() {
    return repository;
  }

  /** Returns the tag or digest. */
  public String reference() {
    return reference;
  }

  /** Returns the path in the distribution API, such as {@code /v2/app/manifests/v1}. */
  public String path() {
    return "/v2/" + repository + "/" + kind.segment + "/" + reference;
  }

  /** Returns when the answer is due. */
  public Deadline deadline() {
    return deadline;
  }

  /** Returns the size above which a reply is of no use. */
  public int maxBytes() {
    return maxBytes;
  }

  /** Returns the credentials for this repository, from the policy's pull secrets or the host. */
  public Optional<Credentials> credentials() {
    return Optional.ofNullable(credentials);
  }

  /** Returns whether the policy sets {@code allowInsecureRegistry}. */
  public boolean allowsInsecure() {
    return insecure;
  }

  /** Directs the request at another registry, and drops the credentials, which are not for it. */
  public RegistryRequest withRegistry(String other) {
    return new RegistryRequest(
        kind, other, repository, reference, deadline, maxBytes, null, insecure);
  }

  /** Directs the request at another repository. */
  public RegistryRequest withRepository(String other) {
    return new RegistryRequest(
        kind, registry, other, reference, deadline, maxBytes, credentials, insecure);
  }

  /** Sets {@link #maxBytes()}. */
  public RegistryRequest withMaxBytes(int limit) {
    return new RegistryRequest(
        kind, registry, repository, reference, deadline, limit, credentials, insecure);
  }

  /** Sets {@link #credentials()}. */
  public RegistryRequest withCredentials(Credentials login) {
    return new RegistryRequest(
        kind, registry, repository, reference, deadline, maxBytes, requireNonNull(login), insecure);
  }

  /** Sets {@link #allowsInsecure()}. */
  public RegistryRequest withInsecure(boolean allowed) {
    return new RegistryRequest(
        kind, registry, repository, reference, deadline, maxBytes, credentials, allowed);
  }

  @Override
  public String toString() {
    return registry + path();
  }

  private static String checked(String what, String name, String punctuation) {
    boolean plain =
        name.chars()
            .allMatch(
                c -> (c < 128 && Character.isLetterOrDigit(c)) || punctuation.indexOf(c) >= 0);
    String enclosed = "/" + name + "/";
    if (!plain || enclosed.contains("//") || enclosed.contains("/.")) {
      throw new IllegalArgumentException("invalid " + what + " `" + name + "`");
    }
    return name;
  }
}
