package dev.pratique.kubernetes.internal.report;

import static dev.pratique.kubernetes.TestWorkplace.clusterPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.api.Ref;
import dev.pratique.kubernetes.internal.api.Trees;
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

  private static List<Ref> scan(TestWorkplace test) {
    List<Ref> outOfDate = new ArrayList<>();
    ReportWriter writer = new ReportWriter(test.place);
    new Scan(test.place, writer, outOfDate::add).run(test.place.rules(Rule.Type.VALIDATE).toList());
    outOfDate.forEach(ref -> writer.refresh(test.resources.find(ref).orElseThrow()));
    return outOfDate;
  }
}
