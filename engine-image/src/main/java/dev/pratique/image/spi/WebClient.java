package dev.pratique.image.spi;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.spi.Lookup;
import java.net.URI;

/**
 * Downloads what verification needs beside registries: TUF metadata, Rekor's entries, OCSP replies
 * and revocation lists. All of them are signed, and the engine checks that, so plain HTTP will do.
 */
@Incubating
@FunctionalInterface
public interface WebClient {
  /** Returns the body at an address; absent if the server has nothing there. */
  Lookup<byte[]> get(URI address, int maxBytes, Deadline deadline);

  /** Is like {@link #get}, for an address that a namespaced policy chose: it has to be public. */
  default Lookup<byte[]> getPublic(URI address, int maxBytes, Deadline deadline) {
    return Lookup.failed("a namespaced policy may not choose an address");
  }
}
