package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import dev.pratique.internal.value.go.GoText;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;

/** {@code is_external_url}: whether a URL's host has no loopback or private address. */
final class ExternalUrls {
  private ExternalUrls() {}

  static JsonNode isExternal(Arguments in) {
    String host = host(in.text(0));
    if (host.equalsIgnoreCase("localhost")) {
      return BooleanNode.FALSE;
    }
    List<InetAddress> addresses =
        host.indexOf('%') < 0 && InetAddresses.isInetAddress(host)
            ? List.of(InetAddresses.forString(host))
            : host.isEmpty() ? null : in.environment().sources().addresses(host);
    if (addresses == null || addresses.isEmpty()) {
      throw new ExpressionException("lookup " + host + ": no such host");
    }
    return BooleanNode.valueOf(addresses.stream().noneMatch(ExternalUrls::isInternal));
  }

  private static String host(String url) {
    int start = url.indexOf("//");
    if (start < 0 || (start > 0 && url.indexOf(':') != start - 1)) {
      return "";
    }
    int end = CharMatcher.anyOf("/?#").indexIn(url, start + 2);
    String authority = url.substring(start + 2, end < 0 ? url.length() : end);
    int odd = CharMatcher.anyOf("\\ ").or(CharMatcher.javaIsoControl()).indexIn(authority);
    if (odd >= 0) {
      // Clients disagree on where such a host ends.
      throw new ExpressionException(
          "parse "
              + GoText.quote(url)
              + ": invalid character "
              + GoText.quote(authority.substring(odd, odd + 1))
              + " in host name");
    }
    String host = authority.substring(authority.lastIndexOf('@') + 1);
    if (host.startsWith("[")) {
      return host.substring(1, Math.max(1, host.indexOf(']')));
    }
    return host.contains(":") ? host.substring(0, host.lastIndexOf(':')) : host;
  }

  private static boolean isInternal(InetAddress address) {
    return address.isLoopbackAddress()
        || (address instanceof Inet6Address
            ? (address.getAddress()[0] & 0xfe) == 0xfc
            : address.isSiteLocalAddress());
  }
}
