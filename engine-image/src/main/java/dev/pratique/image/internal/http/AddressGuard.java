package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import dev.pratique.Deadline;
import dev.pratique.image.internal.concurrent.DaemonCalls;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.http.AddressZone;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Keeps a server from sending the engine further into its own network than that server lies itself.
 * The JVM caches what a name resolves to, so the connection that follows goes to an address that
 * was judged here. Thread-safe.
 */
public final class AddressGuard {
  private static final Duration LOOKUP_TIME_BESIDE_PROXY = Duration.ofSeconds(1);
  private static final Set<String> METADATA_NAMES =
      Set.of("metadata", "metadata.google.internal", "metadata.goog", "instance-data");

  /** A name that ends in a number may be any address, in one of C's notations. */
  private static final Pattern NUMERIC = Pattern.compile("(.*\\.)?(0x\\p{XDigit}*|\\d+)");

  private final AddressZone deepest;
  private final List<Wildcard> allowed;
  private final Function<String, List<InetAddress>> resolver;
  private final Cache<String, Boolean> silentNames =
      CacheBuilder.newBuilder().maximumSize(1024).expireAfterWrite(Duration.ofMinutes(10)).build();

  /**
   * Makes a guard.
   *
   * @param deepest how far in a first request may go
   * @param allowed hosts, with their ports, that may be reached wherever they lie
   * @param resolver gives a host's addresses; none if it has none
   */
  public AddressGuard(
      AddressZone deepest, List<Wildcard> allowed, Function<String, List<InetAddress>> resolver) {
    this.deepest = deepest;
    this.allowed = allowed;
    this.resolver = resolver;
  }

  AddressZone deepest() {
    return deepest;
  }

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
    List<InetAddress> addresses;
    if (InetAddresses.isUriInetAddress(host)) {
      addresses = resolver.apply(host);
    } else {
      addresses = isProxied ? lookUpBriefly(host, deadline) : lookUp(host, deadline);
    }
    if (!addresses.isEmpty()) {
      return addresses.stream().map(AddressZone::of).toList();
    }
    if (!isProxied) {
      throw unanswered("no such host");
    }
    return List.of(zoneOfName(host));
  }

  private List<InetAddress> lookUp(String host, Deadline deadline) {
    return DaemonCalls.await(DaemonCalls.start(() -> resolver.apply(host)), deadline);
  }

  /** Where only the proxy can resolve outside names, a lookup here may never be answered. */
  private List<InetAddress> lookUpBriefly(String host, Deadline deadline) {
    if (silentNames.getIfPresent(host) != null) {
      return List.of();
    }
    if (deadline.remaining().compareTo(LOOKUP_TIME_BESIDE_PROXY) <= 0) {
      return lookUp(host, deadline);
    }
    CompletableFuture<List<InetAddress>> lookup = DaemonCalls.start(() -> resolver.apply(host));
    try {
      return DaemonCalls.await(lookup, Deadline.after(LOOKUP_TIME_BESIDE_PROXY));
    } catch (ImageException e) {
      silentNames.put(host, true);
      // An answer that was merely slow counts from the next request on.
      var unused =
          lookup.thenAccept(
              late -> {
                if (!late.isEmpty()) {
                  silentNames.invalidate(host);
                }
              });
      return List.of();
    }
  }

  /** Judges a name that only the proxy can resolve: it is public if anybody could register it. */
  private static AddressZone zoneOfName(String host) {
    String name = CharMatcher.is('.').trimTrailingFrom(host.toLowerCase(Locale.ROOT));
    if (METADATA_NAMES.contains(name) || NUMERIC.matcher(name).matches()) {
      return AddressZone.METADATA;
    }
    if (name.equals("localhost") || name.endsWith(".localhost")) {
      return AddressZone.LOOPBACK;
    }
    return InternetDomainName.isValid(name)
            && InternetDomainName.from(name).isUnderRegistrySuffix()
            && !name.endsWith(".arpa")
        ? AddressZone.PUBLIC
        : AddressZone.PRIVATE;
  }
}
