package dev.pratique.report;

import static dev.pratique.report.ReportsTest.TIME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Corpus;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportsIT {
  @Test
  void theApiServerAcceptsReports() throws Exception {
    Path definitions = Corpus.path("crds/policyreport");
    Decision pod =
        ReportsTest.decide("policies.kyverno.io/severity: high", "Audit", ReportsTest.POD);
    Decision namespace =
        ReportsTest.decide("policies.kyverno.io/severity: dire", "Audit", ReportsTest.NAMESPACE);
    Reports reports = Reports.policyReports();
    List<String> documents =
        Stream.of(
                reports.forResource(pod, TIME),
                reports.forResource(namespace, TIME),
                reports.merged("all", List.of(pod, namespace), TIME))
            .map(Manifests::toYaml)
            .toList();
    try (ControlPlane cluster = ControlPlane.start()) {
      cluster.kubectl("create", "-f", definitions.toString());
      cluster.awaitDefinitions();
      ControlPlane.Result created =
          cluster.run(String.join("---\n", documents), "create", "--validate=strict", "-f", "-");
      assertThat(created.toString()).contains("policyreport.wgpolicyk8s.io/u-1 created");
      assertThat(cluster.kubectl("get", "clusterpolicyreports", "-o", "name").lines()).hasSize(2);
    }
  }
}
