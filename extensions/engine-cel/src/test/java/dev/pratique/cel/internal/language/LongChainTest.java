package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A flat chain is long, not deep. */
class LongChainTest {
  private static final JsonNode OBJECT = Evaluations.json("{'n': 2999, 'a': 'a', 'big': 1e16}");

  private static String chain(String term, String operator) {
    return IntStream.range(0, 3000)
        .mapToObj(i -> term.replace("#", "" + i))
        .collect(Collectors.joining(operator));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      object.n == #; ||; (%s); true
      object.n != #; &&; (%s); false
      object.n; +; %s; 8997000
      object.a + 'bcdefghi'; +; size(%s); 27000
      [object.n]; +; (%s).size(); 3000
      (object.n + x); +; [1].map(x, {'k': %s}); [{"k":9000000}]
      string(#); +; (%s).startsWith('0123456789101112'); true
      """)
  void hasItsValue(String term, String operator, String around, String expected) {
    assertThat(Evaluations.outcome(around.formatted(chain(term, operator)), OBJECT))
        .isEqualTo(expected);
  }

  @Test
  void termsAreAddedFromLeftToRightAndParenthesesHold() {
    // Beside 1e16 a double loses each 1.0, but not a 2.0.
    assertThat(Evaluations.outcome("object.big + " + chain("1.0", "+") + " == 1e+16", OBJECT))
        .isEqualTo("true");
    assertThat(
            Evaluations.outcome(
                "object.big + " + chain("(1.0 + 1.0)", "+") + " == 1e16 + 6000.0", OBJECT))
        .isEqualTo("true");
  }

  @Test
  void aTypeErrorInAChainIsStillFound() {
    assertThat(Evaluations.ENVIRONMENT.compile(chain("1", "+") + " + 'a'").problems())
        .singleElement()
        .satisfies(error -> assertThat(error.message()).contains("no matching overload for '_+_'"));
  }
}
