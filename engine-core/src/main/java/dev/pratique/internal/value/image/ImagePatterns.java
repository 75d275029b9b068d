package dev.pratique.internal.value.image;

import com.google.common.base.CharMatcher;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Wildcard patterns for images, which no other spelling of the same image gets past.
 *
 * <p>Hosts are compared in lower case, without the port 443, and with Docker Hub's several names as
 * one; there {@code nginx} and {@code library/nginx} are one repository. A runtime ignores the tag
 * beside a digest, and anybody can write any tag there. So that tag can bring an image under a
 * rule, but never exempts it. Immutable.
 */
public final class ImagePatterns {
  private static final String DOCKER_HUB = "docker.io";
  private static final String OFFICIAL = "library/";

  private final List<Wildcard> patterns;

  private ImagePatterns(List<Wildcard> patterns) {
    this.patterns = patterns;
  }

  public static ImagePatterns of(List<String> globs) {
    Set<String> all = new LinkedHashSet<>(globs);
    for (String glob : globs) {
      if (ImageReference.namesRegistry(glob)) {
        int slash = glob.indexOf('/');
        all.add(canonicalHost(glob.substring(0, slash)) + glob.substring(slash));
      } else if (glob.contains(".") && !glob.contains("/") && !glob.contains(":")) {
        all.add(glob.toLowerCase(Locale.ROOT));
      }
    }
    return new ImagePatterns(Wildcard.all(all));
  }

  /** Returns the one name that stands for all spellings of a registry's host and port. */
  public static String canonicalHost(String written) {
    String host = written.toLowerCase(Locale.ROOT);
    int colon = host.lastIndexOf(':');
    if (colon > host.lastIndexOf(']') && colon + 1 < host.length()) {
      String port = CharMatcher.is('0').trimLeadingFrom(host.substring(colon + 1));
      host =
          host.substring(0, colon)
              + (port.equals("443") ? "" : ":" + (port.isEmpty() ? "0" : port));
    }
    return switch (host) {
      case "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com" -> DOCKER_HUB;
      default -> host;
    };
  }

  public boolean isEmpty() {
    return patterns.isEmpty();
  }

  /** Returns whether a rule with these patterns is about an image, which may be malformed. */
  public boolean covers(String written, String defaultRegistry) {
    try {
      return Wildcard.anyMatches(patterns, written)
          || covers(ImageReference.parse(written, defaultRegistry), defaultRegistry);
    } catch (EvaluationException e) {
      return false;
    }
  }

  /** Returns whether a rule with these patterns is about an image. */
  public boolean covers(ImageReference image, String defaultRegistry) {
    Set<String> repositories = repositories(image);
    String implied = canonicalHost(defaultRegistry) + "/";
    for (String repository : List.copyOf(repositories)) {
      if (repository.startsWith(implied)
          && !ImageReference.namesRegistry(repository.substring(implied.length()))) {
        repositories.add(repository.substring(implied.length()));
      }
    }
    // Without a tag this leaves a bare colon, so that `app:*` covers `app@sha256:...` too.
    List<String> versions = new ArrayList<>(List.of(":" + image.tag()));
    if (image.tag().equals("latest")) {
      versions.add("");
    }
    if (!image.digest().isEmpty()) {
      versions.add("@" + image.digest());
      versions.add(":" + image.tag() + "@" + image.digest());
    }
    return matches(repositories, versions);
  }

  /** Returns whether these patterns exempt an image from a rule. */
  public boolean exempts(ImageReference image) {
    return matches(
        repositories(image),
        List.of(image.digest().isEmpty() ? ":" + image.tag() : "@" + image.digest()));
  }

  private boolean matches(Set<String> repositories, List<String> versions) {
    for (String repository : repositories) {
      for (String version : versions) {
        if (Wildcard.anyMatches(patterns, repository + version)) {
          return true;
        }
      }
    }
    return false;
  }

  private static Set<String> repositories(ImageReference image) {
    String host = canonicalHost(image.registry());
    String path = image.path();
    Set<String> names = new LinkedHashSet<>(List.of(image.repository()));
    names.add(host + "/" + path);
    if (host.equals(DOCKER_HUB)) {
      String name = path.startsWith(OFFICIAL) ? path.substring(OFFICIAL.length()) : path;
      if (!name.contains("/")) {
        names.add(host + "/" + name);
        names.add(host + "/" + OFFICIAL + name);
      }
    }
    return names;
  }
}
