package dev.pratique.internal.value.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class SubstringTest {
  @Test
  void agreesWithIndexOfOnRepetitiveTexts() {
    Random random = new Random(1);
    for (int round = 0; round < 2_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(120, 0, 8).forEach(pick -> text.append(pick == 0 ? 'b' : 'a'));
      int start = random.nextInt(80);
      String wanted = text.substring(start, start + random.nextInt(40)) + "ab".charAt(round % 2);
      int from = random.nextInt(60);

      assertThat(new Substring(wanted).indexIn(text.toString(), from))
          .isEqualTo(text.indexOf(wanted, from));
    }
  }
}
