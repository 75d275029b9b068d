package dev.pratique.testkit;

import static dev.pratique.testkit.PolicyAssertions.assertThatFolder;
import static org.assertj.core.api.Assertions.assertThat;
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
  void aLaterMutationOfTheApiServersSeesTheDefaultsOfWhatAnEarlierOneAdded() {
    PolicyTester.Builder adding =
        PolicyTester.builder(
            Manifests.text(
                """
                apiVersion: admissionregistration.k8s.io/v1beta1
                kind: MutatingAdmissionPolicy
                metadata: {name: p}
                spec:
                  matchConstraints:
                    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                  mutations:
                  - patchType: JSONPatch
                    jsonPatch:
                      expression: >-
                        [JSONPatch{op: 'add', path: '/spec/containers', value: [{'name': 'b', 'image': 'b:1'}]}]
                  - patchType: JSONPatch
                    jsonPatch:
                      expression: >-
                        [JSONPatch{op: 'add', path: '/spec/hostname',
                          value: object.spec.containers[0].?imagePullPolicy.orValue('unset')}]
                """));
    String pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {}}";

    assertThat(adding.build().create(pod).patchedResource().at("/spec/hostname").asText())
        .isEqualTo("IfNotPresent");
    assertThat(
            adding
                .withoutServerDefaults()
                .build()
                .create(pod)
                .patchedResource()
                .at("/spec/hostname")
                .asText())
        .isEqualTo("unset");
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
