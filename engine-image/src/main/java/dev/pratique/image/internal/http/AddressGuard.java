package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.net.InetAddresses;
import dev.pratique.Deadline;
import dev.pratique.image.internal.concurrent.DaemonCalls;
import dev.pratique.internal.value.http.AddressZone;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * Keeps a server from sending the engine further into its own network than that server lies itself.
 * The JVM caches what a name resolves to, so the connection that follows goes to an address that
 * was judged here.
 *
 * @param deepest how far in a first request may go
 * @param allowed hosts, with their ports, that may be reached wherever they lie
 * @param resolver gives a host's addresses; none if it has none
 */
public record AddressGuard(
    AddressZone deepest, List<Wildcard> allowed, Function<String, List<InetAddress>> resolver) {
  public static List<InetAddress> resolve(String host) {
    try {
      return List.of(InetAddress.getAllByName(host));
    } catch (UnknownHostException e) {
      return List.of();
    }
  }

  /**
   * Throws if the address lies past the limit, and else returns the limit for whatever it names.
   */
  AddressZone admit(URI uri, AddressZone limit, boolean isProxied, Deadline deadline) {
    List<AddressZone> zones = zones(uri, isProxied, deadline);
    AddressZone innermost = Collections.max(zones);
    String host =
        uri.getHost().toLowerCase(Locale.ROOT) + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    if (innermost.compareTo(limit) > 0 && !Wildcard.anyMatches(allowed, host)) {
      throw rejected(
          host
              + " is a "
              + innermost.name().toLowerCase(Locale.ROOT)
              + " address, which is out of reach from here (allow it with `HttpRegistry.Builder.allowAddress`, or `--allow-registry`)");
    }
    return Collections.min(List.of(Collections.min(zones), limit));
  }

  private List<AddressZone> zones(URI uri, boolean isProxied, Deadline deadline) {
    String host = uri.getHost();
    boolean isLiteral = InetAddresses.isUriInetAddress(host);
    // A proxy resolves names itself, and there may be no other way to.
    if (isProxied && !isLiteral && !Addresses.isLoopback(uri)) {
      return List.of(AddressZone.PUBLIC);
    }
    List<InetAddress> addresses =
        isLiteral
            ? resolver.apply(host)
            : DaemonCalls.await(DaemonCalls.start(() -> resolver.apply(host)), deadline);
    if (addresses.isEmpty()) {
      throw unanswered("no such host");
    }
    return addresses.stream().map(AddressZone::of).toList();
  }
}
