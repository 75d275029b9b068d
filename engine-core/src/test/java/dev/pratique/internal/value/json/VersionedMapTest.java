package dev.pratique.internal.value.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.Budget;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VersionedMapTest {
  @Test
  void everyCopyKeepsWhatAPlainCopyWould() {
    Random random = new Random(1);
    Budget budget = Budget.of(Limits.defaults());
    ObjectNode start = Json.object();
    IntStream.range(0, 60).forEach(i -> start.put("k" + i, i));
    List<ObjectNode> versions = new ArrayList<>(List.of(start));
    List<ObjectNode> plain = new ArrayList<>(List.of(start.deepCopy()));
    for (int i = 0; i < 2_000; i++) {
      int from = random.nextInt(50) == 0 ? random.nextInt(versions.size()) : versions.size() - 1;
      versions.add(Json.copyToEdit(versions.get(from), budget));
      plain.add(plain.get(from).deepCopy());
      String key = "k" + random.nextInt(100);
      boolean removes = random.nextInt(3) == 0;
      for (ObjectNode copy : List.of(versions.get(i + 1), plain.get(i + 1))) {
        if (removes) {
          copy.remove(key);
        } else {
          copy.put(key, i);
        }
      }
    }
    for (int i = 0; i < versions.size(); i++) {
      ObjectNode version = versions.get(i);
      assertThat(version.size()).isEqualTo(plain.get(i).size());
      assertThat(version.path("k7").asText()).isEqualTo(plain.get(i).path("k7").asText());
      assertThat(version.toString()).isEqualTo(plain.get(i).toString());
      assertThat(version.equals(plain.get(i)) && plain.get(i).equals(version)).isTrue();
    }
  }
}
