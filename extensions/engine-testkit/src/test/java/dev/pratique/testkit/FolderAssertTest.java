package dev.pratique.testkit;

import static dev.pratique.testkit.PolicyAssertions.assertThatFolder;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Manifests;
import dev.pratique.testing.Programs;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderAssertTest {
  private static final Manifests TEAM = Manifests.text(Samples.policy("team", "Pod", Samples.TEAM));

  @TempDir Path folder;

  @Test
  void listsEachViolationWithItsFile() throws IOException {
    Files.writeString(folder.resolve("good.yaml"), Samples.pod("good", "team: a"));
    Files.writeString(folder.resolve("bad.yaml"), Samples.pod("bad", ""));
    assertThatThrownBy(() -> assertThatFolder(folder).compliesWith(TEAM))
        .isInstanceOf(AssertionError.class)
        .hasMessageFindingMatch("bad.yaml:1:\\d+ fail team/r on shop/Pod/bad");
    assertThatFolder(folder).excluding("bad.yaml").compliesWith(TEAM);
  }

  @Test
  void failsIfNothingWasChecked() throws IOException {
    assertThatThrownBy(() -> assertThatFolder(folder).compliesWith(TEAM))
        .hasMessageContaining("no resource to check");
    Files.writeString(folder.resolve("a.yaml"), Samples.resource("Service", "name: a", ""));
    assertThatThrownBy(() -> assertThatFolder(folder).compliesWith(TEAM))
        .hasMessageContaining("no rule applied");
  }

  @Test
  void theExampleRepositoryComplies() {
    Programs.find("helm");
    Programs.find("kustomize");
    Path project = Path.of("../../examples/maven-build");
    assertThatFolder(project.resolve("deploy"))
        .withBaseline(project.resolve("pratique-baseline.yaml"))
        .compliesWith(project.resolve("policies"));
  }

  @Test
  void aTesterFillsInDefaultsUnlessToldNotTo() {
    PolicyTester.Builder restarts =
        PolicyTester.builder(
            Manifests.text(
                Samples.policy(
                    "p", "Pod", "validate: {pattern: {spec: {restartPolicy: Always}}}")));
    PolicyAssertions.assertThat(restarts.build().create(Samples.pod("a", ""))).passesRule("p");
    PolicyAssertions.assertThat(
            restarts.withoutServerDefaults().build().create(Samples.pod("a", "")))
        .failsRule("p");
  }
}
