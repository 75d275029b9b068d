package dev.pratique.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Finds the outside programs that integration tests run. */
public final class Programs {
  private Programs() {}

  /** Returns the program on the {@code PATH}, or skips the calling test when it is not there. */
  public static Path find(String name) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> Prerequisites.missing("`" + name + "` on the PATH"));
  }

  /** Returns the file in a system property; the test is skipped if the build has not set it. */
  public static Path named(String property, String what) {
    String file = System.getProperty(property, "");
    if (file.isEmpty()) {
      throw Prerequisites.missing(what);
    }
    return Path.of(file);
  }
}
