package dev.pratique.controller;

import static dev.pratique.controller.TestCluster.configMap;
import static dev.pratique.controller.TestCluster.configMaps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The background work of the CEL kinds, with the fields of Kyverno 1.19 and its CRDs' defaults. */
@ExtendWith(SharedPlane.class)
class CelBackgroundIT {
  private static final String GROUP = "/apis/policies.kyverno.io/v1/";
  private static final String HERE = configMaps("modern");
  private static final List<String> KINDS =
      List.of("generatingpolicies", "mutatingpolicies", "validatingpolicies");

  private static TestCluster cluster;

  @BeforeAll
  static void start(TestCluster shared) {
    cluster = shared;
    Replica replica = cluster.replica().start();
    cluster.namespace("modern", "");
    replica.awaitReady();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      String logs = cluster.logs();
      KINDS.forEach(kind -> cluster.must("DELETE", GROUP + kind, ""));
      assertThat(logs).doesNotContain("forbidden", "SEVERE");
    }
  }

  /** Creates a policy on the ConfigMaps whose label {@code for} is its name. */
  private static void enforce(String kind, String name, String spec) {
    String path = GROUP + kind.toLowerCase(Locale.ROOT).replace("policy", "policies");
    cluster.must(
        "POST",
        path,
        """
        apiVersion: policies.kyverno.io/v1
        kind: %s
        metadata: {name: %s}
        spec:
          matchConstraints:
            objectSelector: {matchLabels: {for: %2$s}}
            resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]
        %s"""
            .formatted(kind, name, spec.indent(2)));
    cluster.await(
        name, () -> cluster.get(path + "/" + name).at("/status/conditionStatus/ready").asBoolean());
    cluster.awaitWebhooksInEffect();
  }

  private static String generating(String name, String labels, String data) {
    return """
        generate:
          - template:
              interpolate: cel
              value: |
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: %s
                  namespace: modern
                  labels: {%s}
                data:
                  %s
        """
        .formatted(name, labels, data);
  }

  private static void awaitValue(String name, String key, String value) {
    cluster.await(
        "%s of %s to be %s".formatted(key, name, value),
        () -> cluster.get(HERE + "/" + name).path("data").path(key).asText().equals(value));
  }

  @Test
  void aTemplatesTargetFollowsItsTriggerInPlaceAndGoesWhenThatStopsMatching() {
    enforce(
        "GeneratingPolicy",
        "template",
        """
        evaluation: {synchronize: {enabled: true}}
        matchConditions: [{name: wanted, expression: "object.data.key != 'off'"}]
        auditAnnotations: [{key: source, valueExpression: "string(object.metadata.name)"}]
        """
            + generating("(( object.metadata.name ))-copy", "", "key: was (( object.data.key ))"));
    JsonNode trigger = cluster.must("POST", HERE, configMap("original", "for: template"));
    awaitValue("original-copy", "key", "was v");
    JsonNode uid = cluster.get(HERE + "/original-copy").at("/metadata/uid");
    cluster.await("the report", () -> cluster.has(TestCluster.reportOn(trigger)));
    assertThat(
            cluster.get(TestCluster.reportOn(trigger)).at("/results/0/properties/source").asText())
        .isEqualTo("original");

    cluster.must("PATCH", HERE + "/original", "data: {key: w}");
    awaitValue("original-copy", "key", "was w");
    assertThat(cluster.get(HERE + "/original-copy").at("/metadata/uid")).isEqualTo(uid);

    cluster.must("PATCH", HERE + "/original", "data: {key: 'off'}");
    cluster.await("the copy to go", () -> !cluster.has(HERE + "/original-copy"));

    cluster.must("PATCH", HERE + "/original", "data: {key: x}");
    awaitValue("original-copy", "key", "was x");
    cluster.must("PATCH", HERE + "/original", "metadata: {labels: {for: null}}");
    cluster.await("the copy to go with the label", () -> !cluster.has(HERE + "/original-copy"));
  }

  @Test
  void serverSideApplyLeavesTheFieldsOfOthers() {
    enforce(
        "GeneratingPolicy",
        "apply",
        "useServerSideApply: true\nevaluation: {synchronize: {enabled: true}}\n"
            + generating("applied", "", "key: ours"));
    cluster.must("POST", HERE, configMap("applying", "for: apply"));
    awaitValue("applied", "key", "ours");

    cluster.must("PATCH", HERE + "/applied", "data: {key: edited, more: theirs}");
    awaitValue("applied", "key", "ours");

    JsonNode applied = cluster.get(HERE + "/applied");
    assertThat(applied.at("/data/more").asText()).isEqualTo("theirs");
    assertThat(applied.at("/metadata/managedFields").findValuesAsText("operation"))
        .contains("Apply");
  }

  @Test
  void theControllersOwnWritesSetOffOnlyThePoliciesThatAskForThem() {
    enforce("GeneratingPolicy", "deaf", generating("after-(( object.metadata.name ))", "", "a: b"));
    enforce(
        "GeneratingPolicy",
        "keen",
        "evaluation: {skipBackgroundRequests: false}\n"
            + generating("after-(( object.metadata.name ))", "", "a: b"));
    enforce(
        "GeneratingPolicy",
        "first",
        generating("(( object.data.key ))", "for: '(( object.data.key ))'", "a: b"));

    for (String next : List.of("deaf", "keen")) {
      cluster.must(
          "POST", HERE, configMap("to-" + next, "for: first").replace("key: v", "key: " + next));
      awaitValue(next, "a", "b");
    }

    awaitValue("after-keen", "a", "b");
    assertThat(cluster.has(HERE + "/after-deaf")).isFalse();
  }

  @Test
  void targetMatchConditionsChooseAmongTheTargets() {
    List.of("red", "blue")
        .forEach(
            name -> cluster.must("POST", HERE, configMap(name, "paint: 'yes', colour: " + name)));
    enforce(
        "MutatingPolicy",
        "paint",
        """
        variables: [{name: colour, expression: "'red'"}]
        targetMatchConstraints:
          objectSelector: {matchLabels: {paint: "yes"}}
          resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}]
        targetMatchConditions: [{name: colour, expression: "object.metadata.labels.colour == variables.colour"}]
        mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{data: {'key': 'painted'}}"}}]
        """);

    cluster.must("POST", HERE, configMap("brush", "for: paint"));

    // The targets are written in the order of their names.
    awaitValue("red", "key", "painted");
    assertThat(cluster.get(HERE + "/blue").at("/data/key").asText()).isEqualTo("v");
    String report = TestCluster.reportOn(cluster.get(HERE + "/red"));
    cluster.await(
        "the target's report", () -> cluster.get(report).at("/summary/pass").asInt() == 1);
  }

  @Test
  void aPolicyThatIsNotScannedStillMutatesExistingResources() {
    cluster.must("POST", HERE, configMap("elder", "for: unscanned"));

    enforce(
        "MutatingPolicy",
        "unscanned",
        """
        evaluation: {background: {enabled: false}, mutateExisting: {enabled: true}}
        mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{data: {'key': 'reached'}}"}}]
        """);

    awaitValue("elder", "key", "reached");
  }

  @Test
  void aScanHasNoEntryForAResourceThatMissesTheMatchConditions() {
    JsonNode missed = cluster.must("POST", HERE, configMap("a-missed", "for: scan"));
    JsonNode met = cluster.must("POST", HERE, configMap("b-met", "for: scan"));

    enforce(
        "ValidatingPolicy",
        "scan",
        """
        validationActions: [Audit]
        matchConditions: [{name: met, expression: "object.metadata.name == 'b-met'"}]
        validations: [{expression: "true"}, {expression: "false", message: Never.}]
        """);

    cluster.await("the report", () -> cluster.has(TestCluster.reportOn(met)));
    assertThat(
            cluster
                .get(TestCluster.reportOn(met))
                .at("/results/0/properties/cel.validationIndex")
                .asText())
        .isEqualTo("1");
    assertThat(cluster.has(TestCluster.reportOn(missed))).isFalse();
  }
}
