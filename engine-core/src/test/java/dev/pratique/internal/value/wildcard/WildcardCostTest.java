package dev.pratique.internal.value.wildcard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A pattern may come from a resource, so each character that is read counts toward the limit. */
class WildcardCostTest {
  private static final String LONG = "a".repeat(16_000);

  static Stream<Arguments> matchesOfAThousandSteps() {
    return Stream.of(
        Arguments.of(Named.of("a long text", "*b"), Named.of("text", LONG + "b")),
        Arguments.of(Named.of("many stars", "a" + "*".repeat(16_000)), Named.of("text", "a")),
        Arguments.of(Named.of("a star after a long start", LONG + "*"), Named.of("text", LONG)));
  }

  private static Budget steps(long count) {
    return Budget.of(Limits.defaults().withSteps(count));
  }

  @ParameterizedTest
  @MethodSource("matchesOfAThousandSteps")
  void isChargedForWhatItReadsAndNoMore(String pattern, String text) {
    assertThat(Wildcard.matches(pattern, text, steps(1_500))).isTrue();
    assertThatThrownBy(() -> Wildcard.matches(pattern, text, steps(500)))
        .isInstanceOf(AbortException.class);
  }
}
