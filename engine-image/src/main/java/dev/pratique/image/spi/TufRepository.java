package dev.pratique.image.spi;

import static java.util.Objects.requireNonNull;

import dev.pratique.Incubating;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A TUF repository as a policy names it. What the policy leaves out is empty. Immutable. */
@Incubating
public final class TufRepository {
  /** The host's own repository, which is Sigstore's public one unless the host says otherwise. */
  public static final TufRepository DEFAULT = of("", "", "");

  /** The address of Sigstore's public repository. */
  public static final String PUBLIC_MIRROR = "https://tuf-repo-cdn.sigstore.dev";

  /** Sigstore's public repository with its own root, whatever the host's is. */
  public static final TufRepository PUBLIC = of(PUBLIC_MIRROR, "", "");

  private final String mirror;
  private final String root;
  private final String rootLocation;

  private TufRepository(String mirror, String root, String rootLocation) {
    this.mirror = requireNonNull(mirror);
    this.root = requireNonNull(root);
    this.rootLocation = requireNonNull(rootLocation);
  }

  /** Returns the repository with these parts. */
  public static TufRepository of(String mirror, String root, String rootLocation) {
    return new TufRepository(mirror, root, rootLocation);
  }

  /** Returns its address. */
  public String mirror() {
    return mirror;
  }

  /** Returns the JSON of the {@code root.json} that trust starts from. */
  public String root() {
    return root;
  }

  /** Returns the file or URL of that root, if it is not given itself. */
  public String rootLocation() {
    return rootLocation;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TufRepository that
        && mirror.equals(that.mirror)
        && root.equals(that.root)
        && rootLocation.equals(that.rootLocation);
  }

  @Override
  public int hashCode() {
    return Objects.hash(mirror, root, rootLocation);
  }
}
