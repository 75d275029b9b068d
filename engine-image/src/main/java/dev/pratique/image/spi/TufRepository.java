package dev.pratique.image.spi;

import dev.pratique.Incubating;

/**
 * A TUF repository as a policy names it. What the policy leaves out is empty.
 *
 * @param mirror its address
 * @param root the JSON of the {@code root.json} that trust starts from
 * @param rootLocation the file or URL of that root, if it is not given itself
 */
@Incubating
public record TufRepository(String mirror, String root, String rootLocation) {
  /** The host's own repository, which is Sigstore's public one unless the host says otherwise. */
  public static final TufRepository DEFAULT = new TufRepository("", "", "");

  /** The address of Sigstore's public repository. */
  public static final String PUBLIC_MIRROR = "https://tuf-repo-cdn.sigstore.dev";
}
