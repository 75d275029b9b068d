package dev.pratique.kubernetes.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResourceNamesTest {
  @Test
  void aValidLabelValueIsKeptAndAnyOtherGetsOneOfItsOwn() {
    assertThat(Stream.of("", "a", "A_b.c-1", "x".repeat(63)))
        .allSatisfy(valid -> assertThat(ResourceNames.labelValue(valid)).isEqualTo(valid));
    assertThat(Stream.of("a b", "a/b", "-a", "é", "x".repeat(64), "x".repeat(65)))
        .map(ResourceNames::labelValue)
        .doesNotHaveDuplicates()
        .allMatch(value -> value.matches("\\p{Alnum}[-\\w.]{0,61}\\p{Alnum}"));
  }

  @Test
  void aGeneratedNameFitsAnyKind() {
    assertThat(ResourceNames.completed("job-", "seed")).matches("job-\\p{XDigit}{8}");
    assertThat(ResourceNames.completed("x".repeat(100), "seed")).hasSize(63);
  }
}
