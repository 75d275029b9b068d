package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.internal.value.json.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ExamplesTest {
  @TestFactory
  Stream<DynamicTest> expressionsHaveTheirOutcomes() {
    return Stream.of("kubernetes.txt", "kyverno.txt")
        .flatMap(file -> Evaluations.examples(file).entrySet().stream())
        .map(
            example ->
                DynamicTest.dynamicTest(
                    example.getKey(),
                    () ->
                        assertThat(Evaluations.outcome(example.getKey(), Json.object()))
                            .isEqualTo(example.getValue())));
  }
}
