package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Request;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class FormatsTest extends Workspace {
  private static final String ODD_NAME = "<b> & \"é\\\": #\n\u0001";

  private Run apply(String resources, Object... flags) {
    List<Object> arguments =
        new ArrayList<>(
            List.of("apply", policy("limits", LIMITS), "-r", file("my pods.yaml", resources)));
    arguments.addAll(List.of(flags));
    return Run.of(arguments.toArray());
  }

  private static String pods() {
    return pod("good", "1Gi") + pod(Run.JSON.valueToTree(ODD_NAME).toString(), "3Gi");
  }

  @Test
  void printsTheSameReportAsYamlAndJson() {
    JsonNode json = apply(pods(), "-p", "--output-format", "json").json();
    JsonNode yaml = Request.payload(apply(pods(), "-p").out()).resource();
    List.of(json, yaml)
        .forEach(
            report ->
                report
                    .get("results")
                    .forEach(
                        result ->
                            assertThat(((ObjectNode) result).remove("timestamp")).hasSize(2)));
    assertThat(yaml).isEqualTo(json);
    assertThat(json.get("kind").asText()).isEqualTo("ClusterReport");
    assertThat(json.get("results").findValuesAsText("result")).containsExactly("pass", "fail");
    assertThat(json.at("/results/1/resources/0/name").asText()).isEqualTo(ODD_NAME);
  }

  @Test
  void printsAWholeReportOnNothing() {
    assertThat(apply("", "--output-format", "json").json().get("results")).isEmpty();
    Run run = apply("", "-p", "--report-api", "wgpolicyk8s");
    assertThat(Request.create(run.out()).kind()).isEqualTo("ClusterPolicyReport");
    assertThat(run.err()).contains("there is no resource to check");
    assertThat(run.exitCode()).isOne();
  }

  @Test
  void printsSarif() {
    JsonNode run =
        apply(pods() + "a: [", "--output-format", "sarif", "--audit-warn").json().at("/runs/0");
    assertThat(run.at("/tool/driver/rules").findValuesAsText("id")).containsExactly("limits/r");
    assertThat(run.get("results")).hasSize(1);
    assertThat(run.at("/results/0/level").asText()).isEqualTo("warning");
    JsonNode location = run.at("/results/0/locations/0/physicalLocation");
    assertThat(location.at("/artifactLocation/uri").asText())
        .startsWith("file:/")
        .endsWith("/my%20pods.yaml");
    assertThat(location.at("/region/startLine").asInt()).isEqualTo(15);
    assertThat(run.at("/invocations/0/executionSuccessful").asBoolean(true)).isFalse();
  }

  @Test
  void printsJunitXml() throws Exception {
    String xml = apply(pods() + "a: [", "--output-format", "junit").out();
    Document document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(xml)));
    XPath path = XPathFactory.newInstance().newXPath();
    assertThat(path.evaluate("concat(sum(//@tests), sum(//@failures), sum(//@errors))", document))
        .isEqualTo("311");
    assertThat(path.evaluate("//testcase[failure]/@classname", document))
        .isEqualTo("default/Pod/" + ODD_NAME.replace('\u0001', '\uFFFD').replace('\n', ' '));
    assertThat(path.evaluate("//failure", document)).contains("at most 2Gi", "my pods.yaml:15:5");
  }

  @Test
  void printsATable() {
    assertThat(apply(pod("good", "1Gi"), "-t", "--detailed-results").out())
        .startsWith("RESULT  POLICY  RULE")
        .containsPattern("\npass    limits  r +default/Pod/good  validation rule 'r' passed.\n");
  }
}
