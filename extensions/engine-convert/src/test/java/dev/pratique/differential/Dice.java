package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The only source of chance, so that a seed always gives the same batches. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(seed);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  @SafeVarargs
  final <T> T of(T... choices) {
    return choices[below(choices.length)];
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  JsonNode element(JsonNode list) {
    return list.get(below(list.size()));
  }

  /** Picks one of several words that are separated by spaces. */
  String word(String words) {
    return of(words.split(" "));
  }

  /** Picks at least one and at most {@code most} different choices. */
  <T> List<T> some(int most, List<T> choices) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(shuffled.size(), 1 + below(most)));
  }

  ArrayNode several(int least, int most, Supplier<?> element) {
    return list(Stream.generate(element).limit(least + below(most - least + 1)).toArray());
  }
}
