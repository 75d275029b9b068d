package dev.pratique.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.RuleResult;
import dev.pratique.offline.scenario.Scenario;
import dev.pratique.testing.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Converts recorded cases, and runs old and new on resources that the converter has not seen. Every
 * tenth case is taken, or with {@code -Dconvert.every=1} all of them.
 */
class CorpusTest {
  private static final int EVERY = Integer.getInteger("convert.every", 10);
  private static final EvaluationOptions ALL_PHASES =
      EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());

  @Test
  void convertsMostRulesAndNoneDecidesOtherwise() throws IOException {
    List<Path> cases;
    try (Stream<Path> folders = Files.list(Corpus.path("parity/classic"))) {
      cases = folders.sorted().toList();
    }
    int converted = 0;
    int leftOut = 0;
    for (int i = 0; i < cases.size(); i += EVERY) {
      Path folder = cases.get(i);
      Manifests classic =
          Manifests.of(
              Stream.of("policies.yaml", "exceptions.yaml")
                  .map(folder::resolve)
                  .filter(Files::exists)
                  .toArray(Path[]::new));
      Conversion conversion = Converter.create().convert(classic);
      converted += conversion.convertedRules();
      leftOut += conversion.leftOut().size();
      assertAlike(
          classic,
          Manifests.text(String.join("---\n", conversion.files().values())),
          Manifests.of(folder.resolve("resources.yaml")));
    }
    assertThat(converted).isGreaterThan(5 * leftOut);
  }

  @Test
  void convertsThePodSecurityPoliciesWhole() {
    Conversion conversion =
        Converter.create().convert(Manifests.of(Corpus.path("workloads/pod-security.yaml")));
    assertThat(conversion.leftOut()).isEmpty();
    assertThat(conversion.converted()).hasSize(17);
  }

  private static void assertAlike(Manifests classic, Manifests converted, Manifests resources) {
    Scenario scenario = Scenario.builder().lookUpAmong(resources).build();
    PolicyEngine engine = PolicyEngine.builder().sources(scenario).build();
    PolicySet before = engine.compile(classic).policies();
    PolicySet after = engine.compile(converted).policies();
    for (Manifest resource : resources.read()) {
      assertThat(effects(scenario.evaluate(after, resource, ALL_PHASES).get(0)))
          .as("%s", resource.position())
          .isEqualTo(effects(scenario.evaluate(before, resource, ALL_PHASES).get(0)));
    }
  }

  private static List<Object> effects(Decision decision) {
    Set<String> objecting =
        decision.problems().stream()
            .map(RuleResult::policy)
            .map(
                policy ->
                    policy.annotations().getOrDefault("pratique.dev/source-policy", policy.name()))
            .collect(Collectors.toSet());
    return List.of(
        decision.allowed(),
        objecting,
        decision.patchedResource(),
        Set.copyOf(Converted.written(decision)));
  }
}
