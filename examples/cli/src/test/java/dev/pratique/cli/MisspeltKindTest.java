package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MisspeltKindTest {
  private static Run apply(String apiVersion, String kind) {
    String resource =
        "{apiVersion: %s, kind: '%s', metadata: {name: a}}".formatted(apiVersion, kind);
    return Run.withInput(resource, "apply", "../quickstart/policies/memory.yaml", "-r", "-");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pod", "Pod.", " Pod ", "Ｐｏｄ"})
  void aBuiltInKindInAnotherSpellingIsNotPassedOver(String kind) {
    Run run = apply("v1", kind);

    assertThat(run.exitCode()).isOne();
    assertThat(run.err()).contains("error[unknown-kind]", "write `Pod`");
  }

  @Test
  void aCustomKindMayBeSpeltInAnyWay() {
    assertThat(apply("example.com/v1", "pod").exitCode()).isZero();
  }
}
