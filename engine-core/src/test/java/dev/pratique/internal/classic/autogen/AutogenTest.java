package dev.pratique.internal.classic.autogen;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Fixtures;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutogenTest {
  private static final String NAMED_ACCOUNT =
      "validate: {message: set one, pattern: {spec: {serviceAccountName: '?*'}}}";
  private static final String TEMPLATE =
      "{metadata: {labels: {app: web}}, spec: {containers: [{name: a}, {name: b}]}}";

  private static JsonNode controller(String apiVersion, String kind) {
    String spec =
        kind.equals("CronJob")
            ? "{jobTemplate: {spec: {template: " + TEMPLATE + "}}}"
            : "{template: " + TEMPLATE + "}";
    return Fixtures.yaml(
        "{apiVersion: %s, kind: %s, metadata: {name: web, namespace: shop}, spec: %s}"
            .formatted(apiVersion, kind, spec));
  }

  private static Decision decide(String policy, String apiVersion, String kind) {
    return Fixtures.compile(policy).evaluate(Request.create(controller(apiVersion, kind)));
  }

  private static String annotated(String controllers) {
    return Fixtures.policy("Pod", NAMED_ACCOUNT)
        .replace(
            "{name: p}",
            "{name: p, annotations: {pod-policies.kyverno.io/autogen-controllers: '"
                + controllers
                + "'}}");
  }

  private static List<String> ruleNames(String policy) {
    return Fixtures.compile(policy).policies().get(0).rules().stream().map(Rule::name).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1,Deployment",
    "apps/v1,DaemonSet",
    "apps/v1,StatefulSet",
    "apps/v1,ReplicaSet",
    "batch/v1,Job",
    "extensions/v1beta1,Deployment",
    "v1,Deployment",
    "v1,ReplicationController"
  })
  void aPatternMovesToTheTemplate(String apiVersion, String kind) {
    assertThat(decide(Fixtures.policy("Pod", NAMED_ACCOUNT), apiVersion, kind).results())
        .extracting(RuleResult::message)
        .containsExactly(
            "validation error: set one. rule autogen-r failed at path /spec/template/spec/serviceAccountName/");
  }

  @Test
  void aCronJobHasItsOwnRuleThatPointsAtItsOrigin() {
    RuleResult result =
        decide(Fixtures.policy("Pod", NAMED_ACCOUNT), "batch/v1", "CronJob").results().get(0);

    assertThat(result.rule().name()).isEqualTo("autogen-cronjob-r");
    assertThat(result.path()).contains("/spec/jobTemplate/spec/template/spec/serviceAccountName");
    assertThat(result.rule().origin().name()).isEqualTo("r");
    assertThat(result.rule().position()).hasToString("policy.yaml:7:5");
  }

  @Test
  void aCustomResourceWithAControllersNameIsLeftAlone() {
    assertThat(
            decide(Fixtures.policy("Pod", NAMED_ACCOUNT), "print.example.com/v1", "Job").results())
        .isEmpty();
  }

  @Test
  void variablesReadTheTemplateButTheNamespaceIsTheControllers() {
    String rule =
        "validate: {message: '{{ request.object.metadata.labels.app }} {{ request.object.spec.containers[1].name }} {{ request.object.metadata.namespace }}', deny: {}}";
    assertThat(decide(Fixtures.policy("Pod", rule), "apps/v1", "Deployment").results())
        .extracting(RuleResult::message)
        .containsExactly("web b shop");
  }

  @Test
  void nestedMutatingLoopsPatchTheTemplate() {
    String rule =
        """
        mutate:
          foreach:
          - list: request.object.spec.containers
            foreach:
            - list: "['IfNotPresent']"
              patchStrategicMerge: {spec: {containers: [{name: '{{ element0.name }}', imagePullPolicy: '{{ element1 }}'}]}}
        """;
    assertThat(
            decide(Fixtures.policy("Pod", rule), "apps/v1", "Deployment")
                .patchedResource()
                .at("/spec/template/spec/containers")
                .findValuesAsText("imagePullPolicy"))
        .containsExactly("IfNotPresent", "IfNotPresent");
  }

  @Test
  void aJsonPatchInANestedLoopKeepsOnlyItsOwnRuleFromControllers() {
    String loops =
        """
          - name: loops
            match: {any: [{resources: {kinds: [Pod]}}]}
            mutate:
              foreach:
              - list: request.object.spec.containers
                foreach:
                - {list: element.ports, patchesJson6902: '[{op: add, path: /spec/a, value: b}]'}
        """;
    assertThat(ruleNames(Fixtures.policy("Pod", NAMED_ACCOUNT) + loops))
        .containsExactly("r", "loops", "autogen-r", "autogen-cronjob-r");
  }

  @Test
  void aSubresourceCountsAsAPodOnlyBesideARuleForPods() {
    String policy = Fixtures.policy("Pod", NAMED_ACCOUNT);
    String rule = "  - {name: s, match: {resources: {kinds: [%s]}}, validate: {deny: {}}}\n";

    assertThat(ruleNames(Fixtures.policy("Pod/exec", NAMED_ACCOUNT))).containsExactly("r");
    assertThat(ruleNames(policy + rule.formatted("Pod/exec"))).contains("autogen-r", "autogen-s");
    assertThat(ruleNames(policy + rule.formatted("Pod/exec, Pod/attach")))
        .containsExactly("r", "s");
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1,Deployment,Deployment,r autogen-r",
    "batch/v1,CronJob,CronJob,r autogen-cronjob-r",
    "v1,Service,Service,r",
    "batch/v1,CronJob,Service,''"
  })
  void anAlternativeForAnotherKindReachesAGeneratedRuleOnlyForThatController(
      String apiVersion, String kind, String alternative, String rules) {
    String policy =
        Fixtures.policy("Pod", NAMED_ACCOUNT)
            .replace(
                "[\"Pod\"]}}",
                "[Pod], namespaces: [other]}}, {resources: {kinds: ['" + alternative + "']}}");

    assertThat(
            decide(policy, apiVersion, kind).results().stream()
                .map(result -> result.rule().name())
                .collect(Collectors.joining(" ")))
        .isEqualTo(rules);
  }

  @Test
  void theAnnotationPicksTheControllers() {
    assertThat(ruleNames(annotated("none"))).containsExactly("r");
    assertThat(ruleNames(annotated("CronJob"))).containsExactly("r", "autogen-cronjob-r");
    assertThat(decide(annotated("Job, Deployment"), "apps/v1", "Deployment").results()).hasSize(1);
    assertThat(decide(annotated("Job"), "apps/v1", "Deployment").results()).isEmpty();
    assertThat(decide(annotated("Rollout"), "argoproj.io/v1alpha1", "Rollout").results())
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exclude: {resources: {names: [x]}}",
        "exclude: {resources: {selector: {matchLabels: {a: b}}}}",
        "exclude: {resources: {annotations: {a: b}}}",
        "exclude: {resources: {kinds: [Service]}}"
      })
  void whatOnlyFitsAPodSwitchesItOff(String clause) {
    assertThat(ruleNames(Fixtures.policy("Pod", NAMED_ACCOUNT + "\n" + clause)))
        .containsExactly("r");
  }

  @Test
  void jsonPatchesAndTargetsAreNotCarriedOver() {
    assertThat(
            ruleNames(
                Fixtures.policy(
                    "Pod", "mutate: {patchesJson6902: '[{op: remove, path: /spec/x}]'}")))
        .containsExactly("r");
    assertThat(
            ruleNames(
                Fixtures.policy(
                    "Pod",
                    "mutate: {targets: [{apiVersion: v1, kind: Secret, name: s}], patchStrategicMerge: {data: {a: b}}}")))
        .containsExactly("r");
  }

  @Test
  void longNamesAreCutAt63Characters() {
    assertThat(
            ruleNames(
                Fixtures.policy("Pod", NAMED_ACCOUNT)
                    .replace("name: r", "name: " + "x".repeat(60))))
        .extracting(String::length)
        .containsExactly(60, 63, 63);
  }

  @Test
  void aMistakeIsReportedOnceAndNotForEachGeneratedRule() {
    assertThat(
            Fixtures.diagnostics(
                Fixtures.policy(
                    "Pod", "validate: {pattern: {spec: {x: '{{ request.object.spec.[ }}'}}}")))
        .hasSize(1);
  }

  @Test
  void aWebhookIsAskedForKubernetesOwnControllersOnly() {
    assertThat(
            Fixtures.compile(annotated("Job,Rollout")).policies().get(0).rules().get(1).triggers())
        .extracting(trigger -> trigger.group() + "/" + trigger.kind())
        .containsExactly("batch/Job", "*/Rollout");
  }

  @ParameterizedTest
  @CsvSource({"Ascending,b", "Descending,a"})
  void aLoopKeepsItsOrder(String order, String last) {
    String rule =
        "mutate: {foreach: [{list: request.object.spec.containers, order: "
            + order
            + ", patchStrategicMerge: {spec: {hostname: '{{ element.name }}'}}}]}";

    assertThat(
            decide(Fixtures.policy("Pod", rule), "apps/v1", "Deployment")
                .patchedResource()
                .at("/spec/template/spec/hostname")
                .asText())
        .isEqualTo(last);
  }

  @Test
  void aGeneratedRuleHasNoEmptyAny() {
    String policy =
        Fixtures.policy(
            "Pod", "preconditions: {any: []}\nvalidate: {deny: {conditions: {any: []}}}");

    assertThat(decide(policy, "apps/v1", "Deployment").problems()).hasSize(1);
    assertThat(Fixtures.compile(policy).evaluate(Request.create(Fixtures.pod("a: b"))).problems())
        .isEmpty();
  }
}
