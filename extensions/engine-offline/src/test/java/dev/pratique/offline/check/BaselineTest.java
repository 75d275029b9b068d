package dev.pratique.offline.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.Status;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest extends Repository {
  private static final String POLICIES =
      Samples.policy("team", "Pod", Samples.TEAM)
          + Samples.policy(
              "tag", "Pod", "validate: {pattern: {spec: {containers: [{image: '!*:latest'}]}}}");

  private static String pod(String name, String labels, String... containers) {
    return Samples.resource(
        "Pod",
        "name: " + name + ", labels: {" + labels + "}",
        Stream.of(containers)
            .map(each -> "{name: " + each + ", image: 'app:latest'}, ")
            .collect(joining("", "spec: {containers: [", "{name: z, image: 'app:1'}]}")));
  }

  private CheckSummary run(Function<Path, Baseline> baseline, ResourceFiles.Builder files) {
    return RepositoryCheck.of(Manifests.text(POLICIES), files)
        .configure(check -> check.baseline(baseline.apply(root.resolve(".baseline.yaml"))))
        .run();
  }

  private CheckSummary run() {
    return run(Baseline::read, files());
  }

  private void record() {
    assertThat(run(Baseline::recordedIn, files()).isSuccess()).isTrue();
  }

  @Test
  void legacyFilesGoGreenAndOnlyANewViolationFails() throws IOException {
    for (int i = 0; i < 300; i++) {
      file("legacy/" + i + ".yaml", pod("p" + i, i % 2 == 0 ? "" : "team: a", "app"));
    }
    record();
    assertThat(run().inBaseline()).isEqualTo(450);
    file("legacy/1.yaml", pod("p1", "team: a", "app", "sidecar"));
    file("legacy/3.yaml", pod("p3", "", "app"));
    file("copy.yaml", pod("p5", "team: a", "app"));
    assertThat(run().count(Status.FAIL)).isEqualTo(3);
  }

  @Test
  void movingLinesContainersAndFilesChangesNothing() throws IOException {
    Path old = file("a.yaml", pod("a", "", "one", "two"));
    record();
    String recorded = Files.readString(root.resolve(".baseline.yaml"));
    file("a.yaml", "# moved\n\n" + pod("b", "team: a") + pod("a", "", "two", "one"));
    assertThat(run().isSuccess()).isTrue();
    assertThat(root.resolve(".baseline.yaml")).hasContent(recorded);
    Files.move(old, root.resolve("renamed.yaml"));
    assertThat(run().isSuccess()).isTrue();
  }

  @Test
  void aMendedViolationCannotReturn() throws IOException {
    file("a.yaml", pod("a", "", "app"));
    record();
    file("a.yaml", pod("a", "team: a", "app"));
    assertThat(run().notes()).anyMatch(note -> note.contains("removed 1 mended"));
    file("a.yaml", pod("a", "", "app"));
    assertThat(run().count(Status.FAIL)).isEqualTo(1);
  }

  @Test
  void aRunOverSomeFilesOrWithABrokenOneRemovesNothing() throws IOException {
    Path one = file("a.yaml", pod("a", ""));
    file("b.yaml", pod("b", ""));
    record();
    assertThat(run(Baseline::read, ResourceFiles.builder().add(one)).isSuccess()).isTrue();
    file("b.yaml", "apiVersion: v1\nkind: [");
    assertThat(run().isSuccess()).isFalse();
    assertThat(run(Baseline::recordedIn, files()).isSuccess()).isFalse();
    file("b.yaml", pod("b", ""));
    assertThat(run().inBaseline()).isEqualTo(2);
  }

  @Test
  void violationsTooManyToListHideNoFurtherOne() throws IOException {
    String[] names = IntStream.range(0, 5_001).mapToObj(i -> "c" + i).toArray(String[]::new);
    file("a.yaml", pod("a", "team: a", names));
    record();
    assertThat(run().isSuccess()).isTrue();

    file("a.yaml", pod("a", "team: a", names).replace("app:1", "app:latest"));
    assertThat(run().isSuccess()).isFalse();
  }

  @Test
  void neverOverwritesAFileThatIsNoBaseline() throws IOException {
    Path pod = file("a.yaml", pod("a", ""));
    assertThatThrownBy(() -> Baseline.recordedIn(pod)).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void aListedCelFailureHidesNoOtherOfItsPolicy() throws IOException {
    Manifests policy =
        Manifests.text(
            Samples.policy(
                "cel",
                "Pod",
                """
                validate:
                  cel:
                    expressions:
                    - expression: object.spec.containers.all(c, !c.image.endsWith(':latest'))
                    - expression: size(object.spec.containers) < 3 || 'large' in object.metadata.labels
                    - expression: request.name != 'a' || string(object.metadata.labels.size()) != '2'
                """));
    file("a.yaml", pod("a", "large: x", "one"));
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    assertThat(passes(policy, Baseline::read)).isTrue();
    file("a.yaml", pod("a", "large: x", "one", "two"));
    assertThat(passes(policy, Baseline::read)).as("another container").isFalse();
    file("a.yaml", pod("a", "large: x, b: x", "one"));
    assertThat(passes(policy, Baseline::read)).as("another validation").isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"image", "join('', [image])"})
  void aListedDenialOfAListHidesNoFurtherElement(String ofContainer) throws IOException {
    Manifests policy =
        Manifests.text(
            Samples.policy(
                "deny",
                "Pod",
                """
                validate:
                  deny:
                    conditions:
                      any:
                      - key: "{{ request.object.spec.containers[].%s }}"
                        operator: AnyIn
                        value: ["*:latest"]
                """
                    .formatted(ofContainer)));
    file("a.yaml", pod("a", "", "one", "two"));
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    file("a.yaml", pod("a", "", "two", "one"));
    assertThat(passes(policy, Baseline::read)).as("moved").isTrue();
    file("a.yaml", pod("a", "", "one", "two", "three"));
    assertThat(passes(policy, Baseline::read)).as("added").isFalse();
    file("a.yaml", pod("a", "", "two"));
    assertThat(passes(policy, Baseline::read)).as("mended").isTrue();
    file("a.yaml", pod("a", "", "one", "two"));
    assertThat(passes(policy, Baseline::read)).as("returned").isFalse();
  }

  private static Manifests denying(String conditions) {
    return Manifests.text(
        Samples.policy(
            "deny",
            "Pod",
            """
            context:
            - {name: count, variable: {jmesPath: "length(request.object.spec.containers[?image == 'app:latest'] || `[]`)"}}
            - {name: found, variable: {value: "{{ count > `0` }}"}}
            validate: {deny: {conditions: {any: [%s]}}}
            """
                .formatted(conditions)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{key: \"{{ BAD | length(@) }}\", operator: GreaterThan, value: 0}",
        "{key: \"{{ length(BAD) }}\", operator: GreaterThanOrEquals, value: 1}",
        "{key: 0, operator: NotEquals, value: \"{{ length(BAD) }}\"}",
        "{key: \"{{ length(BAD) > `0` }}\", operator: Equals, value: true}",
        "{key: \"{{ !(BAD) }}\", operator: Equals, value: false}",
        "{key: \"{{ count }}\", operator: GreaterThan, value: 0}",
        "{key: \"{{ found }}\", operator: Equals, value: true}",
        "{key: \"{{ length(ALL) > `0` && found }}\", operator: Equals, value: true}",
        "{key: \"{{ subtract(length(ALL), length(ALL[?image == 'app:1'])) }}\", operator: GreaterThan, value: 0}",
        "{key: \"{{ contains(ALL[].image, 'app:latest') }}\", operator: Equals, value: true}",
        "{key: \"{{ length(ALL[?image == 'app:1']) }}\", operator: NotEquals, value: \"{{ length(ALL) }}\"}"
      })
  void aListedCountOrBooleanHidesNoFurtherElement(String condition) throws IOException {
    Manifests policy =
        denying(
            condition
                .replace("BAD", "ALL[?image == 'app:latest']")
                .replace("ALL", "request.object.spec.containers"));
    file("a.yaml", pod("a", "", "one", "two"));
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    file("a.yaml", "# moved\n" + pod("a", "", "two", "one"));
    assertThat(passes(policy, Baseline::read)).as("moved").isTrue();
    file("a.yaml", pod("a", "", "one", "two").replace("]}", ", {name: y, image: 'app:1'}]}"));
    assertThat(passes(policy, Baseline::read)).as("a good one added").isTrue();
    file("a.yaml", pod("a", "", "one", "two", "three"));
    assertThat(passes(policy, Baseline::read)).as("added").isFalse();
    file("a.yaml", pod("a", "", "one", "three"));
    assertThat(passes(policy, Baseline::read)).as("replaced").isFalse();
    file("a.yaml", pod("a", "", "two"));
    assertThat(passes(policy, Baseline::read)).as("mended").isTrue();
    file("a.yaml", pod("a", "", "one", "two"));
    assertThat(passes(policy, Baseline::read)).as("returned").isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{key: '{{ @.a || `false` }}', operator: Equals, value: true}, {key: '{{ @.b || `false` }}', operator: Equals, value: true}",
        "{key: '{{ @.a || @.b || `false` }}', operator: Equals, value: true}"
      })
  void aListedConditionOrOperandHidesNoOther(String conditions) throws IOException {
    Manifests policy = denying(conditions.replace("@", "request.object.spec"));
    file("a.yaml", Samples.resource("Pod", "name: a", "spec: {a: true}"));
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    file("a.yaml", Samples.resource("Pod", "name: a", "spec: {b: true}"));
    assertThat(passes(policy, Baseline::read)).as("another instead").isFalse();
    file("a.yaml", Samples.resource("Pod", "name: a", "spec: {a: true, b: true}"));
    assertThat(passes(policy, Baseline::read)).as("another too").isFalse();
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    file("a.yaml", Samples.resource("Pod", "name: a", "spec: {b: true}"));
    assertThat(passes(policy, Baseline::read)).as("the first mended").isTrue();
  }

  @Test
  void aListedConditionInALoopHidesNoOtherOfTheSameElement() throws IOException {
    Manifests policy =
        Manifests.text(
            Samples.policy(
                "loop",
                "Pod",
                """
                validate:
                  foreach:
                  - list: request.object.spec.containers
                    deny:
                      conditions:
                        any:
                        - {key: "{{ ends_with(element.image, 'latest') }}", operator: Equals, value: true}
                        - {key: "{{ element.tty || `false` }}", operator: Equals, value: true}
                """));
    file("a.yaml", pod("a", "", "one", "two"));
    assertThat(passes(policy, Baseline::recordedIn)).isTrue();
    file("a.yaml", pod("a", "", "two", "one"));
    assertThat(passes(policy, Baseline::read)).as("moved").isTrue();
    file("a.yaml", pod("a", "", "one", "two, tty: true"));
    assertThat(passes(policy, Baseline::read)).isFalse();
  }

  private boolean passes(Manifests policy, Function<Path, Baseline> baseline) {
    return RepositoryCheck.of(policy, files())
        .configure(check -> check.baseline(baseline.apply(root.resolve(".baseline.yaml"))))
        .run()
        .isSuccess();
  }
}
