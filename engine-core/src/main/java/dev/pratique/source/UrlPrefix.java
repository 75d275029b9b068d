package dev.pratique.source;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/** One line of an allow-list. */
record UrlPrefix(URI origin, boolean coversSubdomains, List<String> path) {
  static UrlPrefix parse(String text) {
    URI url = URI.create(text.replace("://*.", "://"));
    if (!isPlain(url) || url.getRawQuery() != null || url.getRawFragment() != null) {
      throw new IllegalArgumentException(
          "`" + text + "` is no URL prefix such as https://inventory.platform.svc:8443/api/");
    }
    return new UrlPrefix(url, text.contains("://*."), steps(url));
  }

  boolean covers(URI url) {
    if (!isPlain(url)
        || !url.getScheme().equalsIgnoreCase(origin.getScheme())
        || port(url) != port(origin)) {
      return false;
    }
    List<String> steps = steps(url);
    return (coversSubdomains
            ? host(url).endsWith("." + host(origin))
            : host(url).equals(host(origin)))
        && steps.size() >= path.size()
        && steps.subList(0, path.size()).equals(path)
        // Some servers drop what follows a semicolon before they resolve a path.
        && steps.stream().noneMatch(step -> step.equals("..") || step.startsWith("..;"));
  }

  static boolean haveSameOrigin(URI left, URI right) {
    return left.getScheme().equalsIgnoreCase(right.getScheme())
        && host(left).equals(host(right))
        && port(left) == port(right);
  }

  private static boolean isPlain(URI url) {
    return ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()))
        && url.getHost() != null
        && url.getRawUserInfo() == null;
  }

  private static String host(URI url) {
    return url.getHost().toLowerCase(Locale.ROOT);
  }

  private static int port(URI url) {
    return url.getPort() >= 0
        ? url.getPort()
        : url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
  }

  private static List<String> steps(URI url) {
    return Splitter.on(CharMatcher.anyOf("/\\")).omitEmptyStrings().splitToList(url.getPath());
  }
}
