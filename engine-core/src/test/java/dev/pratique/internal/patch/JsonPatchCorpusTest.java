package dev.pratique.internal.patch;

import static dev.pratique.internal.patch.Trees.budget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the RFC 6902 suite of json-patch/json-patch-tests in Kyverno's dialect. */
class JsonPatchCorpusTest {
  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String suite : List.of("json-patch/spec_tests", "json-patch/tests")) {
      JsonNode cases =
          JsonText.parse(Files.readAllBytes(Corpus.path(suite + ".json")), Limits.defaults());
      for (int i = 0; i < cases.size(); i++) {
        JsonNode example = cases.get(i);
        if (!example.path("disabled").asBoolean()) {
          tests.add(KnownDifferences.test(suite + "/" + i, () -> check(example)));
        }
      }
    }
    return tests;
  }

  private static void check(JsonNode example) {
    if (example.has("error")) {
      assertThatThrownBy(() -> apply(example), "%s", example)
          .isInstanceOf(EvaluationException.class);
    } else {
      assertThat(apply(example)).as("%s", example).isEqualTo(example.get("expected"));
    }
  }

  private static JsonNode apply(JsonNode example) {
    return JsonPatch.of(example.get("patch"))
        .apply(example.get("doc"), JsonPatch.Dialect.KYVERNO, budget());
  }
}
