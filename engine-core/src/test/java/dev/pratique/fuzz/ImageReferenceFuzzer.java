package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;

/** Reads an image reference. What is accepted reads back the same, and cannot bend a URL. */
public final class ImageReferenceFuzzer {
  private ImageReferenceFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    ImageReference image;
    try {
      image = ImageReference.parse(new String(input, UTF_8), "docker.io");
    } catch (EvaluationException refused) {
      return;
    }
    if (!ImageReference.parse(image.toString(), "docker.io")
        .reference()
        .equals(image.reference())) {
      throw new AssertionError(image + " reads back as another image");
    }
    String url = String.join("/", image.registry(), image.path(), image.tag(), image.digest());
    if (url.contains("/.")
        || url.chars().anyMatch(c -> c <= ' ' || c > '~' || "@?#%\\".indexOf(c) >= 0)) {
      throw new AssertionError(image + " is unfit for a URL");
    }
    image.toJson();
  }
}
