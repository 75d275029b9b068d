package dev.pratique.cel.internal.language;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.internal.value.json.Json;
import org.junit.jupiter.api.Test;

/** What users do to large ConfigMaps stays within the default limits. */
class LargeInputTest {
  private static final String LINE =
      "feature.checkout.enabled=true # the password is kept elsewhere\n";
  private static final String TOKEN_PATTERNS =
      """
      ['AKIA[0-9A-Z]{16}', 'ghp_[A-Za-z0-9]{36}', 'xox[baprs]-[A-Za-z0-9-]{10,48}',
       'AIza[0-9A-Za-z_-]{35}', 'sk_live_[0-9a-zA-Z]{24,99}', 'glpat-[A-Za-z0-9_-]{20}',
       '(?i)(api|secret)[_-]?key *[:=] *[A-Za-z0-9/+]{20,64}']
      """;

  private static Object evaluate(String expression, int size, String ending) {
    return Evaluations.evaluate(
        expression, Json.object().put("file", LINE.repeat(size / LINE.length()) + ending));
  }

  @Test
  void sevenTokenPatternsSearch900Kilobytes() {
    String expression = TOKEN_PATTERNS + ".exists(p, object.file.matches(p))";

    assertThat(evaluate(expression, 900_000, "")).isEqualTo(false);
    assertThat(evaluate(expression, 900_000, "API_KEY=" + "a".repeat(32))).isEqualTo(true);
  }

  @Test
  void aLongCountedRepeatSearches200Kilobytes() {
    String expression = "object.file.findAll('password=[^ ]{8,1000}').size()";

    assertThat(evaluate(expression, 200_000, "")).isEqualTo(0L);
    assertThat(evaluate(expression, 200_000, "password=correct-horse")).isEqualTo(1L);
  }

  @Test
  void oneLongTextIsFoundInAnother() {
    String expression =
        """
        cel.bind(tail, object.file.substring(size(object.file) - 100000),
          object.file.contains(tail) && object.file.split(tail).size() == 2 && object.file.replace(tail, '').size() < 800000)
        """;

    assertThat(evaluate(expression, 900_000, "end")).isEqualTo(true);
  }
}
