package dev.pratique.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the outside test data, which the system property {@code pratique.corpus} points at. */
public final class Corpus {
  private Corpus() {}

  /** Returns a file or folder of the corpus, or skips the calling test when it is not there. */
  public static Path path(String relative) {
    String root = System.getProperty("pratique.corpus", "");
    if (root.isEmpty()) {
      throw Prerequisites.missing("the corpus (set -Dpratique.corpus)");
    }
    Path path = Path.of(root, relative);
    if (!Files.exists(path)) {
      throw Prerequisites.missing(path + ", a part of the corpus");
    }
    return path;
  }
}
