package dev.pratique.internal.classic.jmespath;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The JMESPath specification's tests. */
class ComplianceTest {
  private final Settings settings = Settings.defaults();
  private final ExpressionCompiler compiler = new ExpressionCompiler(settings);

  @TestFactory
  List<DynamicTest> agreesWithTheSpecification() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(Corpus.path("jmespath"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".json")).sorted().toList()) {
        String prefix = "jmespath/" + file.getFileName().toString().replace(".json", "/");
        int number = 0;
        for (JsonNode suite : JsonText.parse(Files.readAllBytes(file), settings.limits())) {
          for (JsonNode example : suite.get("cases")) {
            tests.add(
                KnownDifferences.test(prefix + number++, () -> check(suite.get("given"), example)));
          }
        }
      }
    }
    return tests;
  }

  private void check(JsonNode given, JsonNode example) {
    String text = example.get("expression").asText();
    JsonNode result;
    try {
      result = compiler.compile(text).search(given, Environment.of(settings));
    } catch (UnknownKeyException e) {
      // The dialect's error for what the specification calls null.
      result = NullNode.getInstance();
    } catch (ExpressionException e) {
      assertThat(example.has("error")).as("%s fails: %s", text, e.getMessage()).isTrue();
      return;
    }
    assertThat(example.has("result") && Json.equal(result, example.get("result")))
        .as("%s gives %s", example, result)
        .isTrue();
  }
}
