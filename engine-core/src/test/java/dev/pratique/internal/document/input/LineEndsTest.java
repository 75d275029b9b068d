package dev.pratique.internal.document.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Limits;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither a file's line ends nor where a read of it happens to stop changes what it holds. */
class LineEndsTest {
  private static final String DOCUMENTS =
      """
      %YAML 1.1
      --- # first
      kind: Pod
      text: |
        a

        ---b
      ...
      \uFEFF---
      {
      "kind": "Job"
      }
      ---
      kind: List
      items:
      - kind: Secret
      -
      ---
      [broken
      ---
      {"kind":
      "Node"
      }""";

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aTextIsTheSameInPiecesOfAnySize(String lineEnd) {
    List<String> whole = read(DOCUMENTS, Integer.MAX_VALUE);
    assertThat(whole).contains("{'kind':'Job'}", "{'kind':'Node'}", "a.yaml:21:2");

    for (int piece = 1; piece < 2 * DOCUMENTS.length(); piece++) {
      assertThat(read(DOCUMENTS.replace("\n", lineEnd), piece))
          .as("pieces of %d", piece)
          .isEqualTo(whole);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aLongFileLosesNoDocument(String lineEnd) {
    String text = "kind: Pod\nspec:\n  hostPID: true\n---\n".replace("\n", lineEnd).repeat(10_000);

    assertThat(Reading.of(text).lines())
        .hasSize(10_000)
        .containsOnly("{'kind':'Pod','spec':{'hostPID':true}}");
  }

  private static List<String> read(String text, int piece) {
    Reader pipe =
        new FilterReader(new StringReader(text)) {
          @Override
          public int read(char[] buffer, int start, int length) throws IOException {
            return super.read(buffer, start, Math.min(length, piece));
          }
        };
    Reading reading =
        Reading.of(
            (limits, documents, problems) ->
                DocumentSplitter.split(
                    "a.yaml", pipe, limits, true, part -> part.read(limits, documents, problems)),
            Limits.defaults());
    List<String> lines = new ArrayList<>(reading.lines());
    reading.documents().forEach(document -> lines.add(document.positionOf("/kind").toString()));
    return lines;
  }
}
