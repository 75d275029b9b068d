package dev.pratique.internal.value.wildcard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WildcardTest {
  @ParameterizedTest
  @CsvSource({
    "'','',true",
    "'',a,false",
    "*,'',true",
    "?*,'',false",
    "?*,a,true",
    "a?c,abc,true",
    "a?c,ac,false",
    "a*b*c,aXbXbXc,true",
    "*a,aab,false",
    "?,😀,true",
    "??,😀,false",
    "a**,a,true"
  })
  void matches(String pattern, String text, boolean expected) {
    assertThat(Wildcard.of(pattern).matches(text)).isEqualTo(expected);
    assertThat(Wildcard.matches(pattern, text)).isEqualTo(expected);
  }

  @Test
  void manyStarsDoNotMultiply() {
    assertThat(Wildcard.matches("*a".repeat(1_000) + "b", "a".repeat(100_000))).isFalse();
  }
}
