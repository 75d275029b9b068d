package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What policies ordinarily do to the largest ConfigMaps stays within the default limits. */
class LargeTextTest {
  private static final String LINE = "log.level = info # what is logged? see docs/*.md\n";

  private static RuleResult denyIfAny(List<String> conditions, String text) {
    String rule =
        "validate:\n  deny:\n    conditions:\n      any:\n      - "
            + String.join("\n      - ", conditions);
    return Fixtures.result(
        rule,
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "ConfigMap",
            "metadata",
            Map.of("name", "c"),
            "data",
            Map.of("file", text, "half", text.substring(text.length() / 2) + "!")));
  }

  private static String holds(String call) {
    return "{operator: Equals, value: true, key: \"{{ "
        + call.replace("$", "request.object.data.")
        + " }}\"}";
  }

  @Test
  void tokenPatternsSearchAWholeConfigMap() {
    List<String> conditions =
        Stream.of(
                "AKIA[0-9A-Z]{16}",
                "gh[pousr]_[A-Za-z0-9]{36,255}",
                "xox[baprs]-[0-9A-Za-z-]{10,72}",
                "sk_live_[0-9a-zA-Z]{24,99}",
                "AIza[0-9A-Za-z_-]{35}",
                "(?i)(api|secret)_?key *[:=] *[A-Za-z0-9]{32,64}",
                "-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----",
                "password=[^ ]{8,1000}")
            .map(regex -> holds("regex_match('" + regex + "', $file)"))
            .toList();
    String clean = LINE.repeat(900_000 / LINE.length());

    assertThat(denyIfAny(conditions, clean).status()).isEqualTo(Status.PASS);
    assertThat(denyIfAny(conditions, clean + "password=correct-horse").status())
        .isEqualTo(Status.FAIL);
  }

  @Test
  void aLongCountedRepeatSearches200Kilobytes() {
    List<String> condition = List.of(holds("regex_match('password=[^ ]{8,1000}', $file)"));

    assertThat(denyIfAny(condition, LINE.repeat(200_000 / LINE.length())).status())
        .isEqualTo(Status.PASS);
  }

  @Test
  void aLongListOfWildcardsIsChargedForWhatItReads() {
    String words =
        IntStream.range(0, 250)
            .mapToObj(i -> "'*word" + i + "*'")
            .collect(Collectors.joining(", "));
    String condition =
        "{key: '{{ request.object.data.file }}', operator: AnyIn, value: [" + words + "]}";

    assertThat(denyIfAny(List.of(condition), LINE.repeat(500_000 / LINE.length())).status())
        .isEqualTo(Status.PASS);
  }

  @Test
  void oneLongTextIsFoundInAnotherInLinearTime() {
    List<String> conditions =
        List.of(
            holds("contains($file, $half)"),
            holds("length(split($file, $half)) > `1`"),
            holds("replace_all($file, $half, '') != $file"),
            holds("trim($file, $half) != ''"));

    assertThat(denyIfAny(conditions, "a".repeat(900_000)).status()).isEqualTo(Status.PASS);
  }
}
