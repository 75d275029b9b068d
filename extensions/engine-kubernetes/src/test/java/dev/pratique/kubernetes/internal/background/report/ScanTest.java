package dev.pratique.kubernetes.internal.background.report;

import static dev.pratique.kubernetes.TestWorkplace.clusterPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  @Test
  void writesOnlyTheReportsThatAreOutOfDate(@TempDir Path folder) throws IOException {
    try (TestWorkplace test = new TestWorkplace(folder)) {
      JsonNode unnamed = test.createConfigMap("unnamed", "");
      Ref report = new Ref("wgpolicyk8s.io/v1alpha2", "PolicyReport", "shop", Trees.uid(unnamed));
      test.load(
          clusterPolicy(
              "p",
              "rules: [{name: r, match: {any: [{resources: {kinds: [ConfigMap]}}]}, validate: {pattern: {metadata: {labels: {team: '?*'}}}}}]"));

      assertThat(scan(test)).containsExactly(Ref.of(unnamed));
      assertThat(test.resources.find(report).orElseThrow().at("/summary/fail").asInt())
          .isEqualTo(1);
      assertThat(scan(test)).isEmpty();

      test.server.answerOnce("GET /api/v1/configmaps", 403, "message: forbidden");
      assertThat(scan(test)).isEmpty();

      test.load("");
      assertThat(scan(test)).containsExactly(Ref.of(unnamed));
      assertThat(test.resources.find(report)).isEmpty();
    }
  }

  @Test
  void messagesAreCutSoThatTheReportCanBeStored(@TempDir Path folder) throws IOException {
    try (TestWorkplace test = new TestWorkplace(folder)) {
      JsonNode large = test.createConfigMap("large", "text: " + "x".repeat(600_000));
      test.load(
          clusterPolicy(
              "p",
              "rules: [{name: r, match: {any: [{resources: {kinds: [ConfigMap]}}]}, validate: {message: '{{ request.object.metadata.labels.text }}', deny: {}}}]"));

      assertThat(scan(test)).hasSize(1);

      assertThat(report(test, large).at("/results/0/message").asText())
          .hasSizeLessThan(200_000)
          .endsWith("x...");
      assertThat(scan(test)).isEmpty();
    }
  }

  @Test
  void aKindOfReportThatIsNotInstalledIsLeftOut(@TempDir Path folder) throws IOException {
    try (TestWorkplace test = new TestWorkplace(folder)) {
      test.load(
          clusterPolicy(
              "p",
              "rules: [{name: r, match: {any: [{resources: {kinds: [Namespace]}}]}, validate: {deny: {}}}]"));
      test.server.requests().clear();

      new ReportWriter(test.place)
          .refresh(
              FakeApiServer.yaml(
                  "{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: u}}"));

      assertThat(test.server.requests()).isEmpty();
    }
  }

  private static JsonNode report(TestWorkplace test, JsonNode resource) {
    return test.resources
        .find(new Ref("wgpolicyk8s.io/v1alpha2", "PolicyReport", "shop", Trees.uid(resource)))
        .orElseThrow();
  }

  private static List<Ref> scan(TestWorkplace test) {
    List<Ref> outOfDate = new ArrayList<>();
    ReportWriter writer = new ReportWriter(test.place);
    new Scan(test.place, writer, outOfDate::add).run(test.place.rules(Rule.Type.VALIDATE).toList());
    outOfDate.forEach(ref -> writer.refresh(test.resources.find(ref).orElseThrow()));
    return outOfDate;
  }
}
