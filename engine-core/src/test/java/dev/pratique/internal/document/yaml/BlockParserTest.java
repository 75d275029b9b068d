package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Whatever the quick parser accepts, SnakeYAML has to read as the same value in the same places.
 */
class BlockParserTest {
  private static final List<String> SAMPLES =
      List.of(
          "a: 1\nb:\n  c: x y # note\n  d:\n  - e\n  - f: 1\n    g: [1, \"a\", {h: 'i''j'}, []]\n  -\n    - - k\nl:\n",
          "a: |\n  one\n\n   two\n  three\nb: >-\n  one\n  two\n\n  three\n    four\n  five\n\n# c\nc: 1\n",
          "- one\n  two\n\n  three\n- \"a\\\"b\\n\n  c \n\n d\"\n- 'q': ?*\n  =(x): -1\n- >\n x\n",
          "  a:\n    b\n  \"c\" : http://x#y\n  on: {a: b, c: [d e, -f]}\n  é: ü\n");
  private static final String[] SPLINTERS = {
    " ", " ", "  ", "\n", "\n", "\n  ", "\n ", ":", ": ", "-", "- ", "#", " #", "\"", "'", "\\",
    "|", ">", "|-", "+", "[", "]", "{", "}", ",", "?", "? ", "&", "*", "!", "%", "@", "a", "1", ".",
    "~", "<<", "é"
  };

  @Test
  void readsTheUsualForms() {
    assertThat(SAMPLES).allMatch(BlockParserTest::agreesIfAccepted);
  }

  @Test
  void agreesOnDamagedDocuments() {
    Random random = new Random(1);
    int rounds = Integer.getInteger("rounds", 40_000);
    int accepted = 0;
    for (int i = 0; i < rounds; i++) {
      StringBuilder text = new StringBuilder(SAMPLES.get(random.nextInt(SAMPLES.size())));
      for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
        int at = random.nextInt(text.length() + 1);
        text.replace(
            at,
            at + (random.nextInt(20) == 0 ? 60 : random.nextInt(3)),
            random.nextInt(4) == 0 ? "" : SPLINTERS[random.nextInt(SPLINTERS.length)]);
      }
      // The splitter cuts at these, so they never reach a parser.
      if (text.indexOf("\n---") < 0 && text.indexOf("\n...") < 0) {
        accepted += agreesIfAccepted(text.toString()) ? 1 : 0;
      }
    }
    assertThat(accepted).isGreaterThan(rounds / 10);
  }

  @Test
  void agreesOnTheCorpus() throws IOException {
    int all = 0;
    int accepted = 0;
    try (Stream<Path> files = Files.walk(Corpus.path("parity"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".yaml")).toList()) {
        for (String document : Files.readString(file).split("(?m)^---.*\n", -1)) {
          all++;
          accepted += agreesIfAccepted(document) ? 1 : 0;
        }
      }
    }
    assertThat(accepted).isGreaterThan(all * 9 / 10);
  }

  private static boolean agreesIfAccepted(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    BlockParser quick = new BlockParser(bytes, new Words(), Limits.defaults(), true);
    JsonNode value = Encodings.isSimple(bytes) ? quick.document() : null;
    if (value == null) {
      return false;
    }
    EventParser full = new EventParser(text, Limits.defaults(), true);
    try {
      assertThat(JsonText.write(value)).as(text).isEqualTo(JsonText.write(full.document()));
    } catch (Refusal e) {
      throw new AssertionError("only the quick parser accepts\n" + text, e);
    }
    if (bytes.length == text.length()) {
      assertSamePlaces(text, value, quick.place(), full.place());
    }
    return true;
  }

  private static void assertSamePlaces(String text, JsonNode value, Place quick, Place full) {
    if (!value.isNull() && (quick.name() != full.name() || quick.start() != full.start())) {
      throw new AssertionError("the places of " + value + " differ in\n" + text);
    }
    full.children()
        .forEach(
            (key, place) ->
                assertSamePlaces(
                    text,
                    value.isArray() ? value.get(Integer.parseInt(key)) : value.get(key),
                    quick.children().get(key),
                    place));
  }
}
