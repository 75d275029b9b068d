package dev.pratique.differential;

import static dev.pratique.differential.Topic.ROUNDS;
import static dev.pratique.differential.Topic.SEED;
import static dev.pratique.differential.Topic.SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares Pratique with Kyverno's command line on generated policies and resources.
 *
 * <p>{@code -Ddifferential.seed} picks the batches, {@code -Ddifferential.rounds} says how many
 * there are on each topic, {@code -Ddifferential.size} multiplies the policies and resources of
 * each, and {@code -Ddifferential.topics} is a regular expression for topics.
 */
class DifferentialTest {

  private static final int CASES_SHOWN = Integer.getInteger("differential.shown", 3);

  @TempDir Path workspace;

  @ParameterizedTest
  @MethodSource("dev.pratique.differential.Topic#chosen")
  void givesKyvernosAnswers(Topic topic) throws IOException, InterruptedException {
    Kyverno kyverno = new Kyverno(workspace);
    Comparison comparison = new Comparison(kyverno);
    Dice dice = topic.dice();
    for (int round = 0; round < ROUNDS; round++) {
      comparison.add(Batches.about(topic, dice, SIZE));
    }
    List<Mismatch> undocumented =
        comparison.mismatches.stream()
            .filter(found -> Documented.explaining(found).isEmpty())
            .toList();
    int documented = comparison.mismatches.size() - undocumented.size();
    System.out.printf(
        "%s, seed %d: %d results %s, %d documented differences, %d of %d policies refused%n",
        topic,
        SEED,
        comparison.results(),
        comparison.compared,
        documented,
        comparison.policiesRefused,
        comparison.policies);

    assertThat(describe(comparison.crashes, undocumented, new Shrinker(kyverno)))
        .as("%s, seed %d: %d undocumented differences", topic, SEED, undocumented.size())
        .isEmpty();
    // Agreement is worth nothing if little was compared, or most of it was excused.
    assertThat(comparison.results()).as("results").isGreaterThan(10 * SIZE * ROUNDS);
    assertThat(comparison.policiesRefused)
        .as("refused policies")
        .isLessThanOrEqualTo(comparison.policies / 2);
    assertThat(documented).as("documented differences").isLessThan(comparison.results() / 2);
  }

  @Test
  void eachExcuseHasItsRowInTheDocs() throws IOException {
    String page = Files.readString(Path.of("../../docs/reference/compatibility.md"));
    assertThat(Documented.values())
        .allSatisfy(difference -> assertThat(page).contains("\n| " + difference.row));
  }

  private static String describe(
      Map<Batch, String> crashes, List<Mismatch> mismatches, Shrinker shrinker)
      throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder();
    for (Batch batch : crashes.keySet().stream().limit(1).toList()) {
      text.append("\nKyverno crashes on ")
          .append(shrinker.shrink(batch))
          .append('\n')
          .append(crashes.get(batch));
    }
    Map<String, Mismatch> smallest = new TreeMap<>();
    mismatches.stream()
        .sorted(Comparator.comparingInt(mismatch -> mismatch.policy().toString().length()))
        .forEach(mismatch -> smallest.putIfAbsent(mismatch.kind(), mismatch));
    for (Mismatch mismatch : smallest.values().stream().limit(CASES_SHOWN).toList()) {
      text.append('\n').append(mismatch.kind()).append(":\n").append(shrinker.shrink(mismatch));
    }
    return text.toString();
  }
}
