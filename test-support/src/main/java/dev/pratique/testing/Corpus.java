package dev.pratique.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the outside test data, which the system property {@code pratique.corpus} points at. */
public final class Corpus {
  private Corpus() {}

  /** Returns a file or folder of the corpus, or skips the calling test when there is no corpus. */
  public static Path path(String relative) {
    String root = System.getProperty("pratique.corpus", "");
    if (root.isEmpty()) {
      throw Prerequisites.missing("the corpus (set -Dpratique.corpus)");
    }
    Path path = Path.of(root, relative);
    if (!Files.exists(path)) {
      throw new AssertionError("pratique.corpus is set, but " + path + " does not exist");
    }
    return path;
  }
}
