package dev.pratique.image.internal.http;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;

/** Resolves, compares and prints the addresses of requests. */
final class Addresses {
  private Addresses() {}

  /** Resolves an address that a server named. It may not lead from HTTPS to plain HTTP. */
  static URI follow(URI from, String target, String what) {
    URI next;
    try {
      // URI.resolve drops the last segment of the path if there is only a query.
      next = from.resolve(new URI(target.startsWith("?") ? from.getRawPath() + target : target));
    } catch (URISyntaxException e) {
      throw unanswered(printable(from) + " names a malformed " + what);
    }
    boolean allowed =
        "https".equalsIgnoreCase(next.getScheme())
            || ("http".equalsIgnoreCase(next.getScheme())
                && "http".equalsIgnoreCase(from.getScheme()));
    if (!allowed || next.getHost() == null || next.getPort() > 65_535) {
      throw unanswered(printable(from) + " names a " + what + " that is no HTTPS address");
    }
    return next;
  }

  static boolean sameOrigin(URI a, URI b) {
    return a.getScheme().equalsIgnoreCase(b.getScheme())
        && a.getHost().equalsIgnoreCase(b.getHost())
        && port(a) == port(b);
  }

  /** Goes by the name alone, so that no DNS answer can make a host count as local. */
  static boolean isLoopback(URI uri) {
    String host = uri.getHost();
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  /** Leaves out the query, which in a redirect is often a credential. */
  static String printable(URI uri) {
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    return uri.getScheme() + "://" + uri.getHost() + port + uri.getRawPath();
  }

  static int port(URI uri) {
    if (uri.getPort() >= 0) {
      return uri.getPort();
    }
    return uri.getScheme().equalsIgnoreCase("https") ? 443 : 80;
  }
}
