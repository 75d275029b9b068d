package dev.pratique.spi;

import dev.pratique.Deadline;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Resolves host names, for the JMESPath function {@code is_external_url}. */
@FunctionalInterface
public interface HostResolver {
  /** Returns the addresses of a host; absent if there is no such host. */
  Lookup<List<InetAddress>> addresses(String host, Deadline deadline);

  /**
   * Returns the JVM's own resolver. It sends names from resources to DNS, and keeps the deadline
   * only if the engine has an executor.
   */
  static HostResolver system() {
    return (host, deadline) -> {
      try {
        return Lookup.found(List.of(InetAddress.getAllByName(host)));
      } catch (UnknownHostException e) {
        return Lookup.absent();
      }
    };
  }
}
