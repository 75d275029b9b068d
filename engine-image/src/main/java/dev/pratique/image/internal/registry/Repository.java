package dev.pratique.image.internal.registry;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImagePatterns;
import dev.pratique.internal.value.image.ImageReference;

/** A repository under the name that its registry knows it by. */
public record Repository(String registry, String name) {
  public static final String DOCKER_HUB = "docker.io";
  public static final String DOCKER_HUB_HOST = "index.docker.io";

  public static Repository of(ImageReference image) {
    String registry = ImagePatterns.canonicalHost(image.registry());
    boolean official = registry.equals(DOCKER_HUB) && !image.path().contains("/");
    return new Repository(registry, official ? "library/" + image.path() : image.path());
  }

  /** Parses the name of a repository, which has neither tag nor digest. */
  public static Repository parse(String text) {
    try {
      return of(ImageReference.parse(text + ":tag", DOCKER_HUB));
    } catch (EvaluationException e) {
      throw rejected("failed to parse signature repository " + text);
    }
  }

  @Override
  public String toString() {
    return registry + "/" + name;
  }
}
