package dev.pratique.kubernetes.internal.background.report;

import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.label;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
class ReporterTest {
  private static final String NEEDS_TEAM =
      "validate: {pattern: {metadata: {labels: {team: '?*'}}}}";

  private final TestController test = new TestController();

  @AfterEach
  void stop() {
    test.close();
  }

  private JsonNode report(JsonNode resource) {
    return test.get(
        new Ref("wgpolicyk8s.io/v1alpha2", "PolicyReport", "shop", Trees.uid(resource)));
  }

  private void await(JsonNode resource, String... results) {
    Eventually.holds(
        "the results " + List.of(results),
        () -> report(resource).path("results").findValuesAsText("result").equals(List.of(results)));
  }

  private long scans() {
    return test.server.requests().stream()
        .filter(it -> it.startsWith("GET /apis/wgpolicyk8s.io/v1alpha2/policyreports?"))
        .count();
  }

  @ParameterizedTest
  @CsvSource({
    "request.object.data.password, withheld",
    "base64_decode(request.object.data.password), withheld",
    "request.object.metadata.name, login"
  })
  void aMessageThatQuotesASecretIsWithheld(String variable, String shown) {
    JsonNode secret =
        test.store(
            "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login}, data: {password: aHVudGVyMg==}}");
    test.policy(
        TestPolicies.clusterPolicy(
            "p",
            "rules: [{name: r, match: {any: [{resources: {kinds: [Secret]}}]}, validate: {message: '{{ %s }} is weak', deny: {}}}]"
                .formatted(variable)));

    test.lead();

    await(secret, "fail");
    assertThat(report(secret).at("/results/0/message").asText()).startsWith(shown);
  }

  @Test
  void aReportFollowsItsResourceAndItsPolicyAndASecondScanWritesNothing() {
    JsonNode resource = test.store(configMapWith("a", "role: trigger"));
    Ref policy = test.rule(NEEDS_TEAM);
    test.lead();
    await(resource, "fail");
    test.edit(Ref.of(resource), label("team", "x"));
    await(resource, "pass");

    test.resign();
    test.server.requests().clear();
    test.lead();
    Eventually.holds("a scan", () -> scans() > 0);
    test.settle();
    assertThat(test.server.requests())
        .noneMatch(it -> it.contains("/policyreports") && !it.startsWith("GET"));

    test.edit(policy, label("reports.kyverno.io/disabled", ""));
    Eventually.holds("the report to go", () -> report(resource).isMissingNode());
  }

  @Test
  void aKindThatCannotBeListedKeepsItsReportsWhoseMessagesAreCutToFit() {
    JsonNode large =
        test.store(configMapWith("large", "role: trigger, text: " + "x".repeat(600_000)));
    test.rule("validate: {message: '{{ request.object.metadata.labels.text }}', deny: {}}");
    test.lead();
    await(large, "fail");
    JsonNode report = report(large);
    assertThat(report.at("/results/0/message").asText()).hasSizeLessThan(200_000).endsWith("x...");

    test.resign();
    test.server.forbid(request -> request.startsWith("GET /api/v1/configmaps"));
    long before = scans();
    test.lead();
    Eventually.holds("a scan", () -> scans() > before);
    test.settle();
    assertThat(report(large)).isEqualTo(report);
  }

  @Test
  void mutationsAndGenerationsAreReportedOnTheirTriggerUntilTheirRuleGoes() {
    String match = "match: {any: [{resources: {kinds: [ConfigMap], names: [a]}}]}";
    String policy =
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {rules: [%s]}}";
    String check = "{name: check, " + match + ", " + NEEDS_TEAM + "}";
    test.lead()
        .policy(
            policy.formatted(
                check
                    + ", {name: gen, %s, generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: b}}}}"
                        .formatted(match)
                    + ", {name: mut, %s, mutate: {patchStrategicMerge: {data: {more: x}}}}"
                        .formatted(match)));
    JsonNode resource = test.create("alice", configMapWith("a", ""));

    await(resource, "fail", "pass", "pass");
    assertThat(report(resource).at("/results/1/properties/generated-resources").asText())
        .isEqualTo("/v1, Kind=ConfigMap Name=made Namespace=shop");
    assertThat(report(resource).at("/results/2/message").asText())
        .isEqualTo("mutated ConfigMap/a in namespace shop");
    test.edit(Ref.of(resource), label("team", "x"));
    await(resource, "pass", "pass", "pass");

    test.policy(policy.formatted(check));
    await(resource, "pass");
  }

  @Test
  void aWriteThatIsRefusedIsAnErrorInTheReport() {
    test.lead()
        .rule(
            "generate: {apiVersion: v1, kind: ResourceQuota, namespace: shop, name: made, data: {spec: {}}}");
    test.server.forbid(
        request -> request.startsWith("POST /api/v1/namespaces/shop/resourcequotas"));
    JsonNode resource = test.create("alice", configMapWith("a", "role: trigger"));
    await(resource, "error");

    test.server.forbid(request -> false);
    await(resource, "pass");
  }

  @Test
  void aKindOfReportThatIsNotInstalledIsLeftOut() {
    test.policy(
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {background: false,"
            + " rules: [{name: r, match: {any: [{resources: {kinds: [Namespace]}}]}, validate: {deny: {}}}]}}");
    test.create("alice", "{apiVersion: v1, kind: Namespace, metadata: {name: new}}");
    test.settle();

    assertThat(test.server.requests())
        .noneMatch(it -> it.contains("policyreports") || it.endsWith("/namespaces/new"));
  }
}
