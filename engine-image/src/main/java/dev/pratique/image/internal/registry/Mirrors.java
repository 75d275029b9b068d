package dev.pratique.image.internal.registry;

import com.google.common.base.CharMatcher;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImagePatterns;
import dev.pratique.internal.value.image.ImageReference;
import java.util.HashMap;
import java.util.Map;

/**
 * The repositories that are read in place of others.
 *
 * @param byPrefix from a registry, or a path in one, to the same of its mirror
 */
public record Mirrors(Map<String, String> byPrefix) {
  public static final Mirrors NONE = new Mirrors(Map.of());

  /** Throws {@link IllegalArgumentException} if either is not a host with an optional path. */
  public Mirrors with(String original, String mirror) {
    Map<String, String> all = new HashMap<>(byPrefix);
    all.put(prefix(original), prefix(mirror));
    return new Mirrors(Map.copyOf(all));
  }

  /** Returns where a repository is read from, by the longest prefix that it has. */
  public Repository locate(Repository repository) {
    String name = repository.toString();
    for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
      String mirror = byPrefix.get(name.substring(0, end));
      if (mirror != null) {
        return Repository.parse(mirror + name.substring(end));
      }
    }
    return repository;
  }

  private static String prefix(String written) {
    String text = CharMatcher.is('/').trimTrailingFrom(written);
    try {
      ImageReference parsed = ImageReference.parse(text + "/x", Repository.DOCKER_HUB);
      if (ImageReference.namesRegistry(text + "/x")) {
        return ImagePatterns.canonicalHost(parsed.registry())
            + text.substring(parsed.registry().length());
      }
    } catch (EvaluationException e) {
      // Reported below, in terms of what was written.
    }
    throw new IllegalArgumentException(
        "`" + written + "` is not a registry, such as docker.io or mirror.example/hub");
  }
}
