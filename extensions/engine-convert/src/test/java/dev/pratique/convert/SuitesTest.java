package dev.pratique.convert;

import static dev.pratique.convert.Converted.configMap;
import static dev.pratique.convert.Converted.policy;
import static dev.pratique.convert.Converted.ruleText;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.offline.suite.ExpectationResult;
import dev.pratique.offline.suite.SuiteResults;
import dev.pratique.offline.suite.SuiteRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuitesTest {
  private static final String UNLESS_EMPTY =
      "validate: {pattern: {(data): {a: '?*'}, metadata: {labels: {team: '?*'}}}}";

  @TempDir Path folder;

  private Path converted(Path source) throws IOException {
    Path output = folder.resolve("new");
    for (Map.Entry<String, String> file :
        Converter.create().withTests().convert(Manifests.of(source)).files().entrySet()) {
      Files.createDirectories(output.resolve(file.getKey()).getParent());
      Files.writeString(output.resolve(file.getKey()), file.getValue());
    }
    return output;
  }

  @Test
  void writesSuitesThatPassAndCanFail() throws IOException {
    String rules =
        ruleText("check", "Secret", "validate: {pattern: {type: Opaque}}")
            + ruleText("label", "ConfigMap", "mutate: {patchStrategicMerge: {data: {+(a): b}}}")
            + ruleText(
                "make",
                "Namespace",
                "generate: {apiVersion: v1, kind: ConfigMap, name: a, namespace: '{{ request.object.metadata.name }}', data: {data: {a: b}}}");
    Path output = converted(Files.writeString(folder.resolve("p.yaml"), policy(rules)));

    SuiteResults results = SuiteRunner.in(output).run();
    assertThat(results.failures()).isEmpty();
    assertThat(results.results())
        .extracting(ExpectationResult::policy)
        .contains("p-check", "p-label", "p-make");

    Files.writeString(
        output.resolve("p.yaml"),
        Files.readString(output.resolve("p.yaml"))
            .replace("'Opaque'", "'Other'")
            .replace("'b'", "'c'"));
    assertThat(SuiteRunner.in(output).run().failures())
        .extracting(ExpectationResult::policy)
        .contains("p-check", "p-label", "p-make");
  }

  @Test
  void convertsASuite() throws IOException {
    Path old = Files.createDirectories(folder.resolve("old/test"));
    Files.writeString(old.resolve("../p.yaml"), policy(ruleText("a", "ConfigMap", UNLESS_EMPTY)));
    Files.writeString(
        old.resolve("maps.yaml"),
        configMap("{a: b}") + "\n---\n" + configMap("{}").replace("settings", "empty"));
    Files.writeString(
        old.resolve("kyverno-test.yaml"),
        """
        apiVersion: cli.kyverno.io/v1alpha1
        kind: Test
        metadata: {name: teams}
        policies: [../p.yaml]
        resources: [maps.yaml]
        results:
        - {policy: p, rule: a, kind: ConfigMap, resources: [settings], result: fail}
        - {policy: p, rule: a, kind: ConfigMap, resources: [empty], result: skip}
        """);
    assertThat(SuiteRunner.in(old).run().failures()).isEmpty();

    Path suite = converted(old.getParent()).resolve("tests/converted/teams");

    assertThat(SuiteRunner.in(suite).run().failures()).isEmpty();
    assertThat(
            Converted.tree(Files.readString(suite.resolve("kyverno-test.yaml")))
                .findValuesAsText("result"))
        .containsExactly("fail", "pass");
  }
}
