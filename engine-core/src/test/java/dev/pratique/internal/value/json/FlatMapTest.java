package dev.pratique.internal.value.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.Budget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlatMapTest {
  /** Any earlier copy may be changed or copied again, and none sees another's changes. */
  @ParameterizedTest
  @ValueSource(ints = {6, 80})
  void copiesBehaveAsJacksonsOwnObjects(int keys) {
    Random random = new Random(keys);
    List<ObjectNode> flat = new ArrayList<>(List.of(FlatMap.withRoomFor(0)));
    List<ObjectNode> plain = new ArrayList<>(List.of(Json.object()));
    for (int step = 0; step < 5_000; step++) {
      int which = Math.max(0, flat.size() - 1 - random.nextInt(3));
      String key = "k" + random.nextInt(keys);
      int action = random.nextInt(20);
      if (action == 0) {
        flat.add(FlatMap.copyOf((random.nextBoolean() ? flat : plain).get(which)));
        plain.add(plain.get(which).deepCopy());
      } else {
        change(flat.get(which), action, key, step);
        change(plain.get(which), action, key, step);
      }
      assertThat(flat.get(which).get(key)).isEqualTo(plain.get(which).get(key));
    }
    assertThat(flat).isEqualTo(plain);
    assertThat(plain).isEqualTo(flat).hasSameHashCodeAs(flat);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 80})
  void aCopyCanBeSerializedAsJacksonsOwnObjectsCan(int keys) throws Exception {
    ObjectNode original = Json.object();
    for (int i = 0; i < keys; i++) {
      original.put("k" + i, i);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(Json.copyToEdit(original, Budget.of(Limits.defaults())));
    }

    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertThat(in.readObject()).isEqualTo(original);
    }
  }

  private static void change(ObjectNode object, int action, String key, int value) {
    switch (action) {
      case 1, 2 -> object.remove(key);
      case 3 -> object.remove(List.of(key, "k0"));
      case 4 -> {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
          field.setValue(IntNode.valueOf(value));
        }
      }
      default -> object.put(key, value);
    }
  }
}
