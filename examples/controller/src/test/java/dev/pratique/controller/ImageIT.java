package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Unpacks the image that the {@code image} profile builds, and runs its entry point on this JVM.
 */
class ImageIT {
  @TempDir Path folder;

  private void unpack(Path archive, Path into) throws IOException {
    Files.createDirectories(into);
    Commands.run(
        List.of(Programs.find("tar").toString(), "-xf", archive.toString(), "-C", into.toString()),
        Map.of());
  }

  @Test
  void theImageHoldsAWholeControllerThatDoesNotRunAsRoot() throws Exception {
    unpack(Programs.named("pratique.controller.image", "the image that -Pimage builds"), folder);
    JsonNode manifest = TestCluster.JSON.readTree(folder.resolve("manifest.json").toFile()).path(0);
    for (JsonNode layer : manifest.path("Layers")) {
      unpack(folder.resolve(layer.asText()), folder.resolve("root"));
    }
    JsonNode config =
        TestCluster.JSON
            .readTree(folder.resolve(manifest.path("Config").asText()).toFile())
            .path("config");
    Path classPath = folder.resolve("root/app/jib-classpath-file");
    Files.writeString(
        classPath, Files.readString(classPath).replace("/app/", folder + "/root/app/"));
    List<String> command = new ArrayList<>();
    config
        .path("Entrypoint")
        .forEach(word -> command.add(word.asText().replace("/app/", folder + "/root/app/")));

    assertThat(config.path("User").asText()).isEqualTo("65532");
    assertThat(command.get(0)).isEqualTo("java");
    StartTest.answersFromAFolder(
        Files.createDirectory(folder.resolve("run")),
        replica -> replica.launchedBy(command.subList(1, command.size())));
  }
}
