package dev.pratique.internal.value.semver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SemverTest {
  @Test
  void ordersPreReleasesBeforeTheirRelease() {
    assertThat(
            Stream.of("1.0.0-2", "1.0.0-10", "1.0.0-a", "1.0.0-a.1", "1.0.0+b", "1.9.0", "1.10.0")
                .map(Semver::parse)
                .toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "v1.2.3", "1.2", "01.2.3", "1.2.3-", "1.2.3-01", "1.2.3+", "1.2.3.4"})
  void refusesLooseVersions(String text) {
    assertThat(Semver.parse(text)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    ">= 1.2.0 <2.0.0,1.5.0,true",
    ">=1.2.0 <2.0.0,2.0.0,false",
    "<1.0.0 || >3.0.0,3.0.1,true",
    "1.2.x,1.2.9,true",
    "1.2.x,1.3.0,false",
    "<=1.x,1.9.0,true",
    ">1.2.x,1.2.9,false",
    "!1.0.0,1.0.0,false"
  })
  void testsRanges(String range, String version, boolean contained) {
    assertThat(SemverRange.parse(range).contains(Semver.parse(version))).isEqualTo(contained);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "|| 1.0.0", "1.0.0 ||", "~1.0.0", ">1.0"})
  void refusesOtherRanges(String text) {
    assertThat(SemverRange.parse(text)).isNull();
  }
}
