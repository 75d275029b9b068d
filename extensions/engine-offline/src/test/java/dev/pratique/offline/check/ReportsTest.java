package dev.pratique.offline.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.pratique.Manifests;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.JunitReport;
import dev.pratique.offline.report.MergedPolicyReport;
import dev.pratique.offline.report.SarifReport;
import dev.pratique.offline.report.TableReport;
import dev.pratique.offline.report.TextReport;
import dev.pratique.report.Reports;
import dev.pratique.testing.Samples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Every format can be written from the library. */
class ReportsTest extends Repository {
  private static final String POLICY =
      Samples.policy("team", "Pod", Samples.TEAM.replace("name a team", "'write {team: NAME}'"));

  private String report(ResourceFiles.Builder files, Function<OutputStream, CheckOutput> format) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RepositoryCheck.of(Manifests.text(POLICY), files)
        .configure(run -> run.output(format.apply(out)))
        .run();
    return out.toString(UTF_8);
  }

  private JsonNode sarif(ResourceFiles.Builder files) throws IOException {
    JsonNode log =
        new ObjectMapper()
            .readTree(report(files, out -> SarifReport.to(out, root.resolve("module"))));
    try (InputStream in = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
      Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(in);
      assertThat(schema.validate(log)).isEmpty();
      assertThat(schema.validate(log.<ObjectNode>deepCopy().put("version", "1"))).isNotEmpty();
    }
    return log.at("/runs/0");
  }

  @Test
  void sarifFitsItsSchemaAndHasPathsFromTheRepository() throws IOException {
    Files.createDirectories(root.resolve(".git"));
    file("module/my pods#1.yaml", Samples.pod("a", ""));
    file("module/broken.yaml", "apiVersion: v1\nkind: [");
    file("module/renovate.json", "{}");
    JsonNode run = sarif(files());
    JsonNode result = run.at("/results/0");
    assertThat(result.at("/locations/0/physicalLocation/artifactLocation/uri").asText())
        .isEqualTo("module/my%20pods%231.yaml");
    assertThat(result.at("/message/text").asText()).contains("write {{team: NAME}}");
    assertThat(run.at("/tool/driver/version").asText()).isNotEmpty();
    assertThat(run.at("/invocations/0/executionSuccessful").asBoolean(true)).isFalse();

    file("module/my pods#1.yaml", "# moved\n\n" + Samples.pod("a", "") + Samples.pod("b", ""));
    assertThat(sarif(files()).findValues("partialFingerprints"))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .startsWith(result.get("partialFingerprints"));
  }

  @Test
  void sarifNamesTheTemplateThatHelmNames() throws IOException {
    byte[] rendered =
        ("---\n# Source: shop/templates/web.yaml\n" + Samples.pod("a", "")).getBytes(UTF_8);
    JsonNode run =
        sarif(ResourceFiles.builder().add("<stdin>", new ByteArrayInputStream(rendered)));
    assertThat(run.at("/results/0/locations/0/physicalLocation/artifactLocation/uri").asText())
        .isEqualTo("shop/templates/web.yaml");
  }

  @Test
  void theOtherFormatsNeedNoCommandLine() throws IOException {
    file("pods.yaml", Samples.pod("a", "") + Samples.pod("b", ""));
    assertThat(report(files(), TextReport::to)).containsPattern("\n +2 +0 +0  team/r\n");
    assertThat(report(files(), TableReport::to)).contains("shop/Pod/b");
    assertThat(report(files(), JunitReport::to)).contains("<failure");
    assertThat(
            report(
                files(), out -> MergedPolicyReport.json(out, Reports.openReports(), Instant.EPOCH)))
        .contains("\"fail\":2");
  }

  @Test
  void theManualsSampleWritesSarif() throws IOException {
    Path policies = file("policies/team.yaml", POLICY);
    Path deploy = file("deploy/pod.yaml", Samples.pod("a", "")).getParent();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    CheckSummary summary =
        RepositoryCheck.of(Manifests.of(policies), ResourceFiles.builder().add(deploy).render())
            .configure(check -> check.output(SarifReport.to(out, deploy)))
            .run();
    assertThat(summary.isSuccess()).isFalse();
    assertThat(out.toString(UTF_8)).contains("pod.yaml");
  }
}
