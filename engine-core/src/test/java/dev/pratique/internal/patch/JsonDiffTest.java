package dev.pratique.internal.patch;

import static dev.pratique.internal.patch.Trees.budget;
import static dev.pratique.internal.patch.Trees.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonDiffTest {
  private static final List<String> KEYS = List.of("name", "a", "b/c", "~1", "", "0", "-");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'a':1,'b':[2]} | {'b':[2.0],'a':1}  | []
          {'a':1}         | {'a':null}         | [{'op':'replace','path':'/a','value':null}]
          {'a/~':1}       | {}                 | [{'op':'remove','path':'/a~1~0'}]
          [1,2,3]         | [0,1,2,3]          | [{'op':'add','path':'/0','value':0}]
          [1,2,3,4]       | [2,3]              | [{'op':'remove','path':'/0'},{'op':'remove','path':'/2'}]
          [1,2,3]         | [3,1,2]            | [{'op':'add','path':'/0','value':3},{'op':'remove','path':'/3'}]
          [{'a':1,'b':1}] | [{'c':2}]          | [{'op':'replace','path':'/0','value':{'c':2}}]
          [{'name':1}]    | [{'name':2},{'name':1,'x':1}] | [{'op':'add','path':'/0','value':{'name':2}},{'op':'add','path':'/1/x','value':1}]
          """)
  void findsTheShortestPatch(String before, String after, String patch) {
    assertThat((JsonNode) JsonDiff.between(json(before), json(after))).isEqualTo(json(patch));
  }

  @Test
  void aFewChangesInAHugeListGiveAFewOperations() {
    ArrayNode before = Json.array();
    IntStream.range(0, 100_000).forEach(before::add);
    ArrayNode after = before.deepCopy().insert(1, "first").insert(99_000, "last");
    after.remove(50_000);
    after.set(70_000, "changed");
    ArrayNode patch = JsonDiff.between(before, after);
    assertThat(patch.size()).isEqualTo(4);
    assertThat(apply(patch, before).equals(after)).isTrue();
  }

  @Test
  void applyingTheDifferenceGivesTheTarget() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      JsonNode before = Json.object().set("root", tree(random, 4));
      JsonNode untouched = before.deepCopy();
      JsonNode after = Json.object().set("root", edited(before.get("root"), random));
      assertThat(apply(JsonDiff.between(before, after), before))
          .as("seed %d", seed)
          .isEqualTo(after);
      assertThat(before).isEqualTo(untouched);
    }
  }

  private static JsonNode apply(JsonNode patch, JsonNode document) {
    return JsonPatch.of(patch).apply(document, JsonPatch.Dialect.API_SERVER, budget());
  }

  private static JsonNode tree(Random random, int depth) {
    int kind = random.nextInt(depth == 0 ? 2 : 7);
    if (kind < 2) {
      return random.nextInt(8) == 0 ? Json.object().nullNode() : Json.number(random.nextInt(5));
    }
    boolean longList = depth == 4 && kind == 2;
    int size = random.nextInt(longList ? 200 : 6);
    ArrayNode list = Json.array();
    ObjectNode map = Json.object();
    for (int i = 0; i < size; i++) {
      JsonNode element = tree(random, longList ? 1 : depth - 1);
      list.add(element);
      map.set(KEYS.get(random.nextInt(KEYS.size())), element);
    }
    return kind < 4 ? list : map;
  }

  private static JsonNode edited(JsonNode node, Random random) {
    int choice = random.nextInt(10);
    if (choice == 0) {
      return tree(random, 2);
    }
    if (choice == 1 || node.isValueNode()) {
      return node;
    }
    if (node.isArray()) {
      ArrayNode list = Json.array();
      for (JsonNode element : node) {
        for (int copies = random.nextInt(6) == 0 ? random.nextInt(3) : 1; copies > 0; copies--) {
          list.insert(list.size() - random.nextInt(8) / 7, edited(element, random));
        }
      }
      return list;
    }
    ObjectNode map = Json.object();
    node.properties().forEach(field -> map.set(field.getKey(), edited(field.getValue(), random)));
    String key = KEYS.get(random.nextInt(KEYS.size()));
    return random.nextBoolean() ? map.without(key) : map.set(key, tree(random, 1));
  }
}
