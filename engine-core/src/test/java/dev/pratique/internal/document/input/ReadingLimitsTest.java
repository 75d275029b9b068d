package dev.pratique.internal.document.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.JsonText;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadingLimitsTest {
  private static void assertRefused(Reading reading, String message, String limit) {
    assertThat(reading.documents())
        .singleElement()
        .satisfies(kept -> assertThat(kept.tree().has("kept")).isTrue());
    assertThat(reading.problems())
        .singleElement()
        .asString()
        .contains(
            "error[limit-exceeded] " + message + " (limit: " + limit + ")",
            "raise the limit `" + limit + "`");
  }

  private static Reading beforeANeighbour(String document) {
    return Reading.of(document + "\n---\nkept: 1\n");
  }

  @Test
  void refusesDeepNesting() {
    for (String deep :
        List.of(
            "[".repeat(100_000) + "]".repeat(100_000),
            "a: " + "[".repeat(100_000),
            "- ".repeat(100_000) + "a")) {
      assertRefused(beforeANeighbour(deep), "the document nests deeper than 200 levels", "depth");
    }
  }

  @Test
  void countsTheDepthBehindAliases() {
    String nest = "[".repeat(150) + "%s" + "]".repeat(150);
    assertRefused(
        beforeANeighbour("a: &a " + nest.formatted("1") + "\nb: " + nest.formatted("*a")),
        "the document nests deeper than 200 levels",
        "depth");
  }

  @Test
  void refusesDoublingAliases() {
    StringBuilder yaml = new StringBuilder("a0: &a0 [x, x]\n");
    IntStream.range(0, 45)
        .forEach(i -> yaml.append("a%s: &a%s [*a%s, *a%s]\n".formatted(i + 1, i + 1, i, i)));
    assertRefused(
        beforeANeighbour(yaml.toString()),
        "the document has aliases that stand for more than 500000 values",
        "aliasExpansion");
    assertRefused(
        beforeANeighbour("a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(20) + "]"),
        "the document has aliases that stand for more than 16777216 bytes",
        "documentSize");
  }

  @Test
  void refusesAHugeScalarWithoutHoldingIt() {
    byte[] megabyte = "x".repeat(1 << 20).getBytes(UTF_8);
    List<InputStream> parts = new ArrayList<>();
    parts.add(new ByteArrayInputStream("a: ".getBytes(UTF_8)));
    IntStream.range(0, 300).forEach(i -> parts.add(new ByteArrayInputStream(megabyte)));
    parts.add(new ByteArrayInputStream("\n---\nkept: 1".getBytes(UTF_8)));
    Manifests huge =
        Manifests.stream("a.yaml", new SequenceInputStream(Collections.enumeration(parts)));
    assertRefused(Reading.of(huge), "the document has more than 16777216 bytes", "documentSize");
  }

  @Test
  void refusesATreeFarLargerThanItsText() {
    String text = "[" + "{},".repeat(200_000) + "1]\n---\nkept: 1";
    assertRefused(
        Reading.of(Manifests.text(text), Limits.defaults().withDocumentValues(100_000)),
        "the document has more than 100000 keys and values",
        "documentValues");
  }

  @Test
  void readsALargeScalarBehindAnAnchor() {
    assertThat(
            Reading.of("a: &a " + "x".repeat(10 << 20)).documents().get(0).tree().get("a").asText())
        .hasSize(10 << 20);
  }

  @Test
  void readsAKeyThatAClusterStores() {
    String key = "k".repeat(60_000);
    String json = "{\"" + key + "\": 1}";
    assertThat(JsonText.parse(json, Limits.defaults()).has(key)).isTrue();
    Manifest read = Reading.of(json).documents().get(0);
    assertThat(Reading.of(Manifests.toYaml(read.tree())).documents().get(0).tree().has(key))
        .isTrue();
  }

  @Test
  void readsListsLargerThanTheLimitItemByItem() {
    StringBuilder yaml = new StringBuilder("apiVersion: v1\nitems:\n");
    StringBuilder json = new StringBuilder("{\"apiVersion\": \"v1\",\n\"items\": [\n");
    for (int i = 0; i < 500; i++) {
      yaml.append("- kind: Pod\n  items:\n  - ").append(i).append('\n');
      json.append("{\"kind\": \"Pod\",\n\"items\": [\n")
          .append(i)
          .append(i < 499 ? "]},\n" : "]}\n");
    }
    for (String list :
        List.of(yaml + "kind: List\nmetadata: {}\n", json + "], \"kind\": \"List\"}")) {
      Reading reading =
          Reading.of(Manifests.text("a.yaml", list), Limits.defaults().withDocumentSize(1000));
      assertThat(reading.problems()).isEmpty();
      assertThat(reading.documents()).hasSize(500);
      for (int i = 0; i < 500; i++) {
        assertThat(reading.documents().get(i).tree().at("/items/0").asInt()).isEqualTo(i);
        assertThat(reading.documents().get(i).positionOf("/items").line()).isEqualTo(4 + 3 * i);
      }
    }
  }
}
