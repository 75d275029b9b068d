package dev.pratique.internal.document.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifest;
import dev.pratique.internal.document.WrittenText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionsTest {
  private static final String YAML =
      """
      first: 1
      ---
      # note
      plain: one two
        three X
      quoted: "a\\"\\n\\u00e9 X"
      single: 'it''s X'
      block: | # X
        one
          two X
      folded: >-
        one

        X
      a/b:
      - x
      -   y2: {z: [0, X]}
      """;

  @ParameterizedTest
  @CsvSource({
    "'',4:1",
    "/quoted,6:1",
    "/a~1b/0,16:3",
    "/a~1b/1/y2/z/1,17:17",
    "/a~1b/1/missing/x,17:5",
    "/missing,4:1"
  })
  void findsFieldsAndElements(String pointer, String position) {
    for (String extra : new String[] {"", "other: &anchor é\n"}) {
      assertThat(Reading.of(YAML + extra).documents().get(1).positionOf(pointer))
          .hasToString("a.yaml:" + position);
    }
  }

  @ParameterizedTest
  @CsvSource({"/plain,5:9", "/quoted,6:22", "/single,7:16", "/block,10:9", "/folded,14:3"})
  void findsACharacterInAScalar(String pointer, String position) {
    Manifest manifest = Reading.of(YAML).documents().get(1);
    int offset = manifest.tree().at(pointer).asText().indexOf('X');
    assertThat(WrittenText.positionOf(manifest, pointer, offset)).hasToString("a.yaml:" + position);
  }

  @Test
  void followsAliasesListsAndJson() {
    assertThat(Reading.of("a: &a\n  b: 1\nc:\n  <<: *a\n").documents().get(0).positionOf("/c/b"))
        .hasToString("a.yaml:2:3");
    Manifest item =
        Reading.of("{\n\t\"kind\": \"List\",\n\t\"items\": [\n\t\t{\"a\": 1}\n\t]\n}")
            .documents()
            .get(0);
    assertThat(item.position()).hasToString("a.yaml:4:3");
    assertThat(item.positionOf("/a")).hasToString("a.yaml:4:4");
  }
}
