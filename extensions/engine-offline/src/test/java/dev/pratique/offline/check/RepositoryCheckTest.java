package dev.pratique.offline.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.TextReport;
import dev.pratique.testing.Programs;
import dev.pratique.testing.Samples;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepositoryCheckTest extends Repository {
  private static final String GOOD = Samples.pod("good", "team: a");

  private void addChartAndKustomizations() throws IOException {
    file("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    file("chart/values.yaml", "team: a\nkind: x\nmetadata: {}\n");
    file(
        "chart/templates/pod.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: charted\n  labels:\n    team: {{ .Values.team | quote }}\n");
    file(
        "base/kustomization.yaml",
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [pod.yaml]\n");
    file("base/pod.yaml", Samples.pod("based", "team: a"));
    file(
        "prod/kustomization.yaml",
        "resources: [../base]\npatches:\n- path: patch.yaml\n- {path: ops.yaml, target: {kind: Pod}}\n");
    file(
        "prod/patch.yaml",
        "{apiVersion: v1, kind: Pod, metadata: {name: based, namespace: shop, labels: {tier: x}}}");
    file("prod/ops.yaml", "- {op: remove, path: /metadata/labels/team}\n");
    file("renovate.json", "{\"extends\": []}");
    file("tsconfig.json", "{ // not JSON\n \"a\": [}");
  }

  @Test
  void anOrdinaryRepositoryPassesUnrenderedAndSaysWhatWasLeftOut() throws IOException {
    addChartAndKustomizations();
    CheckSummary summary = check(files()).run();
    assertThat(summary.errors()).isEmpty();
    assertThat(summary).hasToString("pass: 1, fail: 0, warn: 0, error: 0, skip: 0");
    assertThat(summary.notes())
        .anyMatch(note -> note.contains("--render"))
        .anyMatch(note -> note.contains("no Kubernetes resource"));
  }

  @Test
  void aKustomizationOrAChartThatIsNamedByItsFileIsRenderedAlone() throws IOException {
    Programs.find("helm");
    Programs.find("kustomize");
    addChartAndKustomizations();
    file("base/other.yaml", Samples.pod("other", ""));
    ResourceFiles.Builder named = ResourceFiles.builder().render();
    named.add(root.resolve("base/kustomization.yaml")).add(root.resolve("chart/Chart.yaml"));
    named.add(root.resolve("prod/kustomization.yaml"));
    CheckSummary summary = check(named).run();
    assertThat(summary.errors()).isEmpty();
    assertThat(summary).hasToString("pass: 2, fail: 1, warn: 0, error: 0, skip: 0");
  }

  @Test
  void chartsAndOverlaysAreCheckedAsTheyReachACluster() throws IOException {
    Programs.find("helm");
    Programs.find("kustomize");
    addChartAndKustomizations();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    CheckSummary summary =
        check(files().render()).configure(run -> run.output(TextReport.to(text))).run();
    assertThat(summary.errors()).isEmpty();
    assertThat(summary).hasToString("pass: 1, fail: 1, warn: 0, error: 0, skip: 0");
    assertThat(text.toString(UTF_8)).contains("kustomization.yaml fail team/r on shop/Pod/based");
    assertThat(check(files().exclude("prod").helmArguments(List.of("--set=team=")).render()).run())
        .hasToString("pass: 1, fail: 1, warn: 0, error: 0, skip: 0");
    file("chart/templates/broken.yaml", "{{ fail \"no host\" }}");
    assertThat(check(files().render()).run().errors())
        .singleElement()
        .asString()
        .contains("`helm` failed", "no host");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "apiVersion: v1\nmetadata: {name: a}\n",
        "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Pod\n  metadata: {name: a}\n",
        "apiVersion: v1\nitems:\n",
        "metadata: {}\nitems:\n- {apiVersion: v1, kind: Pod}\n",
        "metadata: {}\nitems:\n- metadata: {name: a}\n",
        "apiVersion: v1\nkind: Pod\nmetadata: [\n"
      })
  void aManifestThatIsBrokenOrLacksItsKindIsAnError(String text) throws IOException {
    file("good.yaml", GOOD);
    file("bad.yaml", text);
    assertThat(check(files()).run().errors()).singleElement().asString().contains("bad.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "legacy",
        "legacy/",
        "apps/legacy",
        "**/legacy/**",
        "*-old.yaml",
        "apps/**/*-old.yaml"
      })
  void excludesByGlob(String glob) throws IOException {
    file("apps/good.yaml", GOOD);
    file("apps/legacy/pod-old.yaml", Samples.pod("old", ""));
    assertThat(check(files()).run().isSuccess()).isFalse();
    assertThat(check(files().exclude(glob)).run().isSuccess()).isTrue();
    assertThat(check(files().include(glob)).run())
        .hasToString("pass: 0, fail: 1, warn: 0, error: 0, skip: 0");
  }

  @Test
  void aFileWhoseItemsAreNoResourcesIsLeftOut() throws IOException {
    file("good.yaml", GOOD);
    file("menu.json", "{\"metadata\": {\"page\": 1}, \"items\": [{\"kind\": \"tea\"}, \"cake\"]}");
    CheckSummary summary = check(files()).run();
    assertThat(summary.errors()).isEmpty();
    assertThat(summary.notes()).anyMatch(note -> note.contains("menu.json"));
  }

  @Test
  void aPolicyWithoutASeverityFailsAtAnyThreshold() throws IOException {
    file("pod.yaml", Samples.pod("a", ""));
    String policies =
        Samples.policy("plain", "Pod", Samples.TEAM)
            + Samples.policy(
                "low, annotations: {policies.kyverno.io/severity: low}", "Pod", Samples.TEAM)
            + Samples.policy(
                "high, annotations: {policies.kyverno.io/severity: high}", "Pod", Samples.TEAM);
    assertThat(
            RepositoryCheck.of(Manifests.text(policies), files())
                .configure(run -> run.failAt(Severity.HIGH))
                .run())
        .hasToString("pass: 0, fail: 2, warn: 1, error: 0, skip: 0");
  }
}
