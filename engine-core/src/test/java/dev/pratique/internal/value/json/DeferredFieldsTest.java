package dev.pratique.internal.value.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DeferredFieldsTest {
  private static final String REVIEW =
      """
      {"request": {"object": {"fieldsV1": {"k:{\\"é\\":1}": {}}, "also": {"fieldsV1": [1]}},
        "oldObject" : { "a": [[1.0, {"b": "}€😀\\u00e9"}], 12345678901234567890, null], "a2": true,
          "fieldsV1": {"twice": 1, "twice": 2}
        } , "after": {"oldObject":{}}}}
      """;

  private static Object outcome(Supplier<JsonNode> parse) {
    JsonNode tree;
    try {
      tree = parse.get();
    } catch (RuntimeException refused) {
      return refused.getClass();
    }
    return List.of(tree, tree.hashCode(), JsonText.write(tree));
  }

  private static Object assertAsIfParsedWhole(byte[] json, Limits limits) {
    Object whole = outcome(() -> JsonText.parse(json, limits));
    assertThat(outcome(() -> JsonText.parseReview(json, limits)))
        .as(new String(json, UTF_8))
        .isEqualTo(whole);
    return whole;
  }

  @Test
  void theTreeIsTheSameInEveryEncoding() {
    for (byte[] json :
        List.of(
            REVIEW.getBytes(UTF_8),
            ("\uFEFF" + REVIEW).getBytes(UTF_8),
            REVIEW.getBytes(UTF_16),
            (" ".repeat(100_000) + REVIEW).getBytes(UTF_8))) {
      assertThat(assertAsIfParsedWhole(json, Limits.defaults())).isInstanceOf(List.class);
    }
  }

  @Test
  void damageIsRefusedAtOnceAndNotWhenThePartIsRead() {
    byte[] sound = REVIEW.getBytes(UTF_8);
    for (int i = 0; i < sound.length; i++) {
      assertAsIfParsedWhole(Arrays.copyOf(sound, i), Limits.defaults());
      for (int other : new int[] {'"', '\\', '{', '}', ']', ',', '0', 0, 0xa0, 0xed, 0xff}) {
        byte[] damaged = sound.clone();
        damaged[i] = (byte) other;
        assertAsIfParsedWhole(damaged, Limits.defaults());
      }
    }
  }

  @Test
  void theLimitsCountWhatIsDeferred() {
    byte[] json = REVIEW.getBytes(UTF_8);
    for (int limit = 1; limit < 50; limit++) {
      assertAsIfParsedWhole(json, Limits.defaults().withDepth(limit));
      assertAsIfParsedWhole(json, Limits.defaults().withDocumentValues(limit));
    }
  }

  @Test
  void theCallerMayReuseItsBytes() {
    byte[] json = REVIEW.getBytes(UTF_8);
    JsonNode review = JsonText.parseReview(json, Limits.defaults());

    Arrays.fill(json, (byte) 0);

    assertThat(review).isEqualTo(JsonText.parse(REVIEW, Limits.defaults()));
  }
}
