package dev.pratique.internal.value.go;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoFormatsTest {
  @ParameterizedTest
  @CsvSource({
    "90m,1h30m0s",
    "1.5h,1h30m0s",
    "0,0s",
    "-1.5s,-1.5s",
    "1500us,1.5ms",
    ".5ms,500µs",
    "7ns,7ns",
    "1m1ms,1m0.001s"
  })
  void printsDurations(String text, String printed) {
    assertThat(GoDuration.format(GoDuration.parse(text))).isEqualTo(printed);
  }

  @ParameterizedTest
  @CsvSource({
    "'',invalid duration \"\"",
    "5,missing unit in duration \"5\"",
    "1d,unknown unit \"d\" in duration \"1d\"",
    ".s,invalid duration \".s\"",
    "9999999h,invalid duration \"9999999h\""
  })
  void refusesOtherDurations(String text, String why) {
    assertThat(GoDuration.parse(text)).isNull();
    assertThat(GoDuration.whyInvalid(text)).isEqualTo("time: " + why);
  }

  @ParameterizedTest
  @CsvSource({
    "0,0,0,0E+00",
    "1.5,1.5,1.5,1.5E+00",
    "1e6,1e+06,1000000,1E+06",
    "2e23,2e+23,2e+23,2E+23",
    "-1.25e-7,-1.25e-07,-1.25e-7,-1.25E-07"
  })
  void printsFloats(double value, String general, String json, String scientific) {
    assertThat(GoNumbers.general(value)).isEqualTo(general);
    assertThat(GoNumbers.json(value)).isEqualTo(json);
    assertThat(GoNumbers.scientific(value, 'E')).isEqualTo(scientific);
  }

  @ParameterizedTest
  @CsvSource({
    "+7,7,7",
    "1e3,,1000",
    ".5,,0.5",
    "1d,,",
    "1_000,,1000",
    "1_,,",
    "' 1',,",
    ".,,",
    "1e999,,",
    "0x1p4,,16",
    "-inf,,-Infinity",
    "9223372036854775808,,9223372036854775808",
    "-9223372036854775808,-9223372036854775808,-9223372036854775808"
  })
  void readsNumbers(String text, Long whole, Double real) {
    assertThat(GoNumbers.parseLong(text)).isEqualTo(whole);
    assertThat(GoNumbers.parseDouble(text)).isEqualTo(real);
  }

  @Test
  void printsTreesWithSortedKeys() throws Exception {
    JsonNode tree = new ObjectMapper().readTree("{\"b\":null,\"a\":[1,2.0,\"<x>\\n\"]}");
    assertThat(GoText.value(tree)).isEqualTo("map[a:[1 2 <x>\n] b:<nil>]");
    assertThat(GoText.json(tree)).isEqualTo("{\"a\":[1,2,\"\\u003cx\\u003e\\n\"],\"b\":null}");
    assertThat(GoText.type(tree.get("a"))).isEqualTo("[]interface {}");
  }
}
