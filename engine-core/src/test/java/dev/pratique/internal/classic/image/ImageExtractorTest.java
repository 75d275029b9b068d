package dev.pratique.internal.classic.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.internal.classic.model.ImageExtractorSpec;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageExtractorTest {
  private final Environment environment = Environment.of(Settings.defaults());
  private final List<Diagnostic> problems = new ArrayList<>();

  private ImageExtractor compile(String extractors) {
    Field field = Field.of(Manifests.text("rule.yaml", extractors).read().get(0), problems::add);
    return ImageExtractor.compile(
        ImageExtractorSpec.readAll(field), new TemplateCompiler(Settings.defaults()));
  }

  @Test
  void theVariableHasEachContainerThatNamesAnImage() {
    JsonNode cronJob =
        Fixtures.yaml(
            """
            kind: CronJob
            spec: {jobTemplate: {spec: {template: {spec: {initContainers: [{name: a, image: " "}, {name: b, image: team/app}]}}}}}
            """);

    assertThat(ImageExtractor.standard().variable(cronJob, environment))
        .isEqualTo(
            Fixtures.yaml(
                """
                initContainers:
                  b:
                    registry: docker.io
                    path: team/app
                    name: app
                    tag: latest
                    reference: docker.io/team/app:latest
                    referenceWithTag: docker.io/team/app:latest
                    jsonPointer: /spec/jobTemplate/spec/template/spec/initContainers/1/image
                """));
  }

  @Test
  void followsARulesOwnPaths() {
    ImageExtractor extractor =
        compile(
            """
            Task:
            - {path: /spec/steps/*, name: steps, key: id, value: uses}
            - {path: /spec/sidecars/*/url, jmesPath: "join(':', [@, 'v2'])"}
            """);
    JsonNode task =
        Fixtures.yaml(
            "{kind: Task, spec: {steps: [{id: build, uses: go}], sidecars: {a/b: {url: proxy}}}}");

    assertThat(extractor.extract(task, environment))
        .extracting(FoundImage::group, FoundImage::key, FoundImage::pointer, FoundImage::text)
        .containsExactly(
            tuple("steps", "build", "/spec/steps/0/uses", "go"),
            tuple("custom", "/spec/sidecars/a~1b/url", "/spec/sidecars/a~1b/url", "proxy:v2"));
    assertThat(extractor.extract(Fixtures.pod("containers: [{name: a, image: a}]"), environment))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          containers: text                    | invalid type
          containers: [text]                  | invalid image config
          containers: [{image: a}]            | invalid key
          containers: [{name: a, image: App}] | invalid image 'App' (bad image: docker.io/App
          """)
  void failsOnWhatItCannotRead(String spec, String message) {
    assertThatThrownBy(() -> ImageExtractor.standard().extract(Fixtures.pod(spec), environment))
        .isInstanceOf(EvaluationException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void reportsExtractorsThatCannotWork() {
    compile("A: []\nB: [{path: /}]\nC: [{path: /a, jmesPath: a.}]");

    assertThat(problems)
        .extracting(Object::toString)
        .containsExactly(
            "rule.yaml:1:1 error[missing-field] `A` has no image extractor (help: add an entry with a `path`)",
            "rule.yaml:2:6 error[invalid-value] the `path` of an image extractor names no field (help: write one such as `/spec/steps/*/image`)",
            "rule.yaml:3:28 error[invalid-expression] SyntaxError: Expected identifier, lbracket, or lbrace (help: write JMESPath, in which `@` is the image)");
  }
}
