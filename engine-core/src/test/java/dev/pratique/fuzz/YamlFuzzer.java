package dev.pratique.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.internal.document.input.ManifestSources;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.json.Json;
import java.io.ByteArrayInputStream;

/** Reads a file. Every fault is a diagnostic, and every document survives being written out. */
public final class YamlFuzzer {
  private static final ManifestSources YAML = new ManifestSources();

  private YamlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    YAML.stream("a.yaml", new ByteArrayInputStream(input))
        .read(Sandbox.LIMITS, YamlFuzzer::writeAndRead, problem -> {});
  }

  private static void writeAndRead(Manifest document) {
    JsonNode tree = document.tree();
    String written = YAML.toYaml(tree);
    if (!Json.equal(tree, YamlText.parse(written, Sandbox.LIMITS))) {
      throw new AssertionError("another document was written:\n" + written);
    }
  }
}
