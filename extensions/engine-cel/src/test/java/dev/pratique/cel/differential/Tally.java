package dev.pratique.cel.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.JsonText;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts the answers that were compared on one topic, and keeps those that differ. */
final class Tally {
  private static final int SHOWN = Integer.getInteger("differential.shown", 4);

  private final String topic;
  private final Map<String, Integer> counts = new TreeMap<>();

  /** The shortest case of each kind, which is told by the first words of both answers. */
  private final Map<String, String> differences = new TreeMap<>();

  private int compared;
  private int differing;

  Tally(String topic) {
    this.topic = topic;
  }

  /** Counts a case that is not compared. */
  void note(String why) {
    counts.merge(why, 1, Integer::sum);
  }

  /** Compares two answers, each of which starts with a word for its verdict. */
  void compare(String theirs, String ours, Object policy, JsonNode resource) {
    compared++;
    note(theirs.replaceFirst("(?s)[ :].*", ""));
    if (!theirs.equals(ours)) {
      differing++;
      differences.merge(
          gist(theirs) + " / " + gist(ours),
          "%n  theirs:   %s%n  ours:     %s%n  policy:   %s%n  resource: %s"
              .formatted(theirs, ours, policy, resource),
          (a, b) -> a.length() <= b.length() ? a : b);
    }
  }

  /** Returns what a mutation did, in a text that does not depend on the order of keys. */
  static String changes(JsonNode before, JsonNode after) {
    return JsonDiff.between(before, JsonText.parse(GoText.json(after), Limits.defaults()))
        .toString();
  }

  private static String gist(String answer) {
    String words =
        answer
            .replaceFirst("(?s).*(resulted in error|denied request)", "")
            .replaceAll("(?s)[{\\[].*|'.*?'|\".*?\"|\\d", "");
    return words.substring(0, Math.min(70, words.length()));
  }

  /** Agreement is worth nothing if little was compared, or if a verdict never came up. */
  void assertAgreement(int fewest, String... verdicts) {
    System.out.printf(
        "%s, seed %d: %d results %s, %d differ%n", topic, Cases.SEED, compared, counts, differing);
    assertThat(
            differences.values().stream()
                .sorted(Comparator.comparingInt(String::length))
                .limit(SHOWN)
                .collect(Collectors.joining("\n")))
        .as("%s, seed %d: %d kinds of difference", topic, Cases.SEED, differences.size())
        .isEmpty();
    assertThat(compared).isGreaterThanOrEqualTo(fewest * Cases.ROUNDS);
    assertThat(counts).containsKeys(verdicts);
  }
}
