package dev.pratique.offline.check;

import dev.pratique.Manifests;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A folder with a policy that wants a team label on Pods, and the means to check it. */
abstract class Repository {
  @TempDir Path root;

  Path file(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  static RepositoryCheck check(ResourceFiles.Builder files) {
    return RepositoryCheck.of(Manifests.text(Samples.policy("team", "Pod", Samples.TEAM)), files);
  }

  ResourceFiles.Builder files() {
    return ResourceFiles.builder().add(root);
  }
}
