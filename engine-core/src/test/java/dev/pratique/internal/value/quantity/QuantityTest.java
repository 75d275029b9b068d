package dev.pratique.internal.value.quantity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantityTest {
  @ParameterizedTest
  @CsvSource({
    "1024Mi,1Gi", "1.5Gi,1536Mi", "0.5,500m", "1000,1k", "1500,1500", "12e6,12e6", "1e4,10e3",
    "0.5Ki,512", "-2048Ki,-2Mi", "0.0000000001,1n", "1e-999999999,1e-9", "0Gi,0", "Mi,0",
        "+.5k,500",
    "9Ei,9223372036854775807", "1E,1E", "1.1Ki,1126400m"
  })
  void printsCanonically(String text, String canonical) {
    assertThat(Quantity.parse(text)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "1K", "1 Gi", "1GiB", "1.2.3", "1e", "abc", "1e1.5", "Ei", "1h"})
  void refusesOtherText(String text) {
    assertThat(Quantity.parse(text)).isNull();
  }

  @Test
  void comparesAmountsHoweverWritten() {
    assertThat(Quantity.parse("1Gi")).isEqualTo(Quantity.parse("1073741824"));
    assertThat(Quantity.parse("1G")).isLessThan(Quantity.parse("1Gi"));
  }

  @Test
  void addsInTheFormatOfTheFirstNonZeroOperand() {
    assertThat(Quantity.parse("1Gi").add(Quantity.parse("512Mi"))).hasToString("1536Mi");
    assertThat(Quantity.of(0).subtract(Quantity.parse("1Gi"))).hasToString("-1Gi");
  }

  @Test
  void comparesHugeAmountsButRefusesToComputeWithThem() {
    Quantity huge = Quantity.parse("1e99999999999");
    assertThat(huge).isGreaterThan(Quantity.parse("9".repeat(1_000_000)));
    assertThat(huge.exactLong()).isNull();
    assertThatThrownBy(() -> huge.add(Quantity.of(1))).hasMessageContaining("1000 digits");
  }
}
