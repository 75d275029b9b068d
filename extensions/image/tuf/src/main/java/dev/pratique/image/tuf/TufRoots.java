package dev.pratique.image.tuf;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.image.spi.TrustedRootSource;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.spi.WebClient;
import dev.pratique.spi.Lookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Keeps Sigstore's trusted roots current through TUF. On the class path it is used with its
 * defaults; build one to change them:
 *
 * <pre>{@code
 * TufRoots roots = TufRoots.builder().mirror("https://tuf.example").root("root.json").build();
 * ImageSettings images = ImageSettings.builder().registry(HttpRegistry.create()).tuf(roots).build();
 * }</pre>
 *
 * <p>Thread-safe. A repository is first contacted when a policy needs it, and from then on in the
 * background, on daemon threads, until this object is closed or no longer reachable.
 */
@Incubating
public final class TufRoots implements TrustedRootSource, AutoCloseable {
  private static final int MAX_REPOSITORIES = 32;

  /** How one repository is doing. Immutable. */
  public interface Status {
    /** Returns its address. */
    String mirror();

    /** Returns until when the last good root serves; nothing if there never was one. */
    Optional<Instant> expiry();

    /** Returns why the last refresh failed, if it did. */
    Optional<String> failure();
  }

  private final TufRepository hosts;
  private final DiskCache disk;
  private final Clock clock;
  private final Duration interval;
  private final Cache<TufRepository, FollowedRepository> followed =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_REPOSITORIES).build();

  /** Has the defaults of {@link #builder}. */
  public TufRoots() {
    this(builder());
  }

  private TufRoots(Builder builder) {
    hosts = TufRepository.of(builder.mirror, "", builder.root);
    disk = new DiskCache(builder.cacheFolder);
    clock = builder.clock;
    interval = builder.interval;
  }

  /** Returns a builder for Sigstore's public repository, which is refreshed every hour. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public Lookup<String> find(TufRepository repository, WebClient web, Deadline deadline) {
    return followed
        .asMap()
        .computeIfAbsent(
            completed(repository),
            named -> new FollowedRepository(new Mirror(named, web), disk, clock, interval))
        .trustedRoot(deadline);
  }

  /** Returns the state of each repository that a policy has needed. */
  public List<Status> status() {
    return followed.asMap().values().stream().map(FollowedRepository::status).toList();
  }

  /** Ends the refreshes in the background. A later {@link #find} starts them again. */
  @Override
  public void close() {
    followed.asMap().values().forEach(FollowedRepository::stop);
    followed.invalidateAll();
  }

  /** What a policy leaves out is as the host has it, but the public repository has its own root. */
  private TufRepository completed(TufRepository named) {
    if (named.equals(TufRepository.PUBLIC) && !hosts.mirror().equals(named.mirror())) {
      return named;
    }
    boolean hasRoot = !named.root().isEmpty() || !named.rootLocation().isEmpty();
    return TufRepository.of(
        named.mirror().isEmpty() ? hosts.mirror() : named.mirror(),
        named.root(),
        hasRoot ? named.rootLocation() : hosts.rootLocation());
  }

  /** Collects settings. Not thread-safe. */
  public static final class Builder {
    private String mirror = TufRepository.PUBLIC_MIRROR;
    private String root = "";
    private Path cacheFolder = DiskCache.usersFolder();
    private Clock clock = Clock.systemUTC();
    private Duration interval = Duration.ofHours(1);

    private Builder() {}

    /**
     * Sets the repository for policies that name none.
     *
     * @throws IllegalArgumentException if it is no {@code https}, {@code http} or {@code file} URL
     */
    public Builder mirror(String url) {
      Mirror.requireAddress(url);
      mirror = url;
      return this;
    }

    /**
     * Sets the {@code root.json} that trust starts from, for policies that name none. The default
     * is that of Sigstore's public repository.
     *
     * @param location a file, or an HTTPS address
     * @throws IllegalArgumentException if it is neither
     */
    public Builder root(String location) {
      if (!location.startsWith("https://") && !Files.isRegularFile(Path.of(location))) {
        throw new IllegalArgumentException(location + " is neither a file nor an HTTPS address");
      }
      root = location;
      return this;
    }

    /** Replaces {@code pratique/tuf} under {@code $XDG_CACHE_HOME} or {@code ~/.cache}. */
    public Builder cacheFolder(Path folder) {
      cacheFolder = requireNonNull(folder);
      return this;
    }

    /** Replaces the system's clock, by which metadata expires. */
    public Builder clock(Clock source) {
      clock = requireNonNull(source);
      return this;
    }

    /**
     * Sets the time between refreshes. One that failed is repeated within a minute.
     *
     * @throws IllegalArgumentException if it is not positive
     */
    public Builder refreshEvery(Duration time) {
      if (time.isNegative() || time.isZero()) {
        throw new IllegalArgumentException("the time between refreshes has to be positive");
      }
      interval = time;
      return this;
    }

    /** Returns the source. Later changes to this builder do not affect it. */
    public TufRoots build() {
      return new TufRoots(this);
    }
  }
}
