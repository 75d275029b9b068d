package dev.pratique.internal.document.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of the short unquoted scalars seen last in one input. Manifests repeat a few hundred
 * words, which so are decoded and hashed once. Threads may race: an entry is immutable.
 */
final class Words {
  private static final int SLOTS = 1024;
  private static final int LONGEST = 40;

  @SuppressWarnings("ArrayRecordComponent")
  private record Word(byte[] text, JsonNode value) {}

  private final @Nullable Word[] slots = new Word[SLOTS];

  JsonNode valueOf(byte[] bytes, int start, int end) {
    int length = end - start;
    if (length > LONGEST) {
      return Scalars.plain(new String(bytes, start, length, UTF_8));
    }
    int hash =
        ((length * 31 + bytes[start]) * 31 + bytes[start + length / 2]) * 31 + bytes[end - 1];
    int slot = (hash ^ hash >>> 10) & (SLOTS - 1);
    Word word = slots[slot];
    if (word == null || !Arrays.equals(word.text, 0, word.text.length, bytes, start, end)) {
      word =
          new Word(
              Arrays.copyOfRange(bytes, start, end),
              Scalars.plain(new String(bytes, start, length, UTF_8)));
      slots[slot] = word;
    }
    return word.value;
  }
}
