package dev.pratique.internal.document.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.Json;
import java.util.Random;
import org.junit.jupiter.api.Test;

class YamlEmitterTest {
  private static final String[] PIECES = {
    "a",
    "no",
    "y",
    "1",
    "0x",
    "e3",
    ".",
    ".inf",
    "_",
    " ",
    "\n",
    "\n",
    "\t",
    "\r",
    ":",
    "#",
    "-",
    "---",
    "\"",
    "'",
    "\\",
    "<<",
    "~",
    "é",
    "😀",
    "\u2028",
    "\uFEFF",
    "\0",
    "{",
    "*",
    "|",
    "k".repeat(600)
  };

  @Test
  void writesAsKubectlDoes() {
    String yaml =
        """
        metadata:
          labels: {}
          version: "1.0"
          date: "2026-01-01"
          memory: 2Gi
        spec:
          containers:
          - name: a
            args:
            - "no"
            - - 0.5
              - null
            script: |
              one

              two
        """;
    assertThat(Manifests.toYaml(YamlText.parse(yaml, Limits.defaults()))).isEqualTo(yaml);
  }

  @Test
  void anyTextComesBackTheSame() {
    Random random = new Random(1);
    for (int i = 0; i < 10_000; i++) {
      StringBuilder pieces = new StringBuilder();
      random
          .ints(random.nextInt(5), 0, PIECES.length)
          .forEach(index -> pieces.append(PIECES[index]));
      String text = pieces.toString();
      ObjectNode tree = Json.object().put(text, text);
      tree.putArray("list").add(text).addObject().putArray(text).add(text);
      String yaml = Manifests.toYaml(tree);
      JsonNode read = YamlText.parse(yaml, Limits.defaults());
      assertThat(read).as(yaml).isEqualTo(tree);
    }
  }
}
