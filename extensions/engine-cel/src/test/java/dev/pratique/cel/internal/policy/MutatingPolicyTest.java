package dev.pratique.cel.internal.policy;

import static dev.pratique.cel.internal.policy.Policies.CRON_JOB;
import static dev.pratique.cel.internal.policy.Policies.DEPLOYMENT;
import static dev.pratique.cel.internal.policy.Policies.POD;
import static dev.pratique.cel.internal.policy.Policies.compile;
import static dev.pratique.cel.internal.policy.Policies.decide;
import static dev.pratique.cel.internal.policy.Policies.document;
import static dev.pratique.cel.internal.policy.Policies.forPods;
import static dev.pratique.cel.internal.policy.Policies.results;
import static dev.pratique.cel.internal.policy.Policies.rule;
import static dev.pratique.cel.internal.policy.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MutatingPolicyTest {
  private static String apply(String expression) {
    return "- patchType: ApplyConfiguration\n  applyConfiguration:\n    expression: >-\n      "
        + expression
        + "\n";
  }

  private static String patch(String expression) {
    return "- patchType: JSONPatch\n  jsonPatch:\n    expression: >-\n      " + expression + "\n";
  }

  private static Decision mutate(String resource, String... mutations) {
    return decide(forPods("MutatingPolicy", "mutations:\n" + String.join("", mutations)), resource);
  }

  @ParameterizedTest
  @CsvSource({
    "new, app log new",
    "new app, new app log",
    "new log app, new log app",
    "log new, app log new",
    "log app, log app"
  })
  void keyedListsMergeInTheOrderOfServerSideApply(String patched, String expected) {
    Decision decision =
        mutate(
            POD,
            apply(
                "Object{spec: Object.spec{containers: '"
                    + patched
                    + "'.split(' ').map(n, Object.spec.containers{name: n})}}"));
    assertThat(decision.patchedResource().at("/spec/containers"))
        .extracting(each -> each.path("name").asText())
        .containsExactly(expected.split(" "));
  }

  @Test
  void aPortIsFoundByItsDefaultProtocol() {
    Decision decision =
        mutate(
            POD,
            apply(
                "Object{spec: {'containers': [{'name': 'app', 'ports': [{'containerPort': 80, 'name': 'http'}]}]}}"));
    assertThat(decision.patch())
        .isEqualTo(
            yaml("{p: [{op: add, path: /spec/containers/0/ports/0/name, value: http}]}").get("p"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      Object{spec: {'containers': [{'name': 'app', 'args': ['x']}]}} | may not mutate atomic arrays, maps or structs: .spec.containers[0].args
      Object{spec: {'nodeSelector': {'a': 'b'}}} | may not mutate atomic arrays, maps or structs: .spec.nodeSelector
      Object{spec: Object.metadata{}} | unexpected type name "Object.metadata", expected "Object.spec"
      Object{spec: {'containers': null}} | .spec.containers is null
      Object{spec: {'containers': 'x'}} | .spec.containers has another type
      Object{spec: {'containers': [{'name': 'a'}, {'name': 'a'}]}} | duplicate entries
      """)
  void whatCannotBeMergedDeniesAndChangesNothing(String expression, String problem) {
    Decision decision =
        mutate(POD, apply("Object{metadata: {'labels': {'a': 'b'}}}"), apply(expression));
    assertThat(decision.denialMessage().orElseThrow())
        .startsWith("Resource: shop/web, Kind: Pod, Errors: [Policy p: failed to evaluate policy: ")
        .contains(problem);
    assertThat(decision.patch()).isEmpty();
  }

  @Test
  void aListOfACustomResourceIsSetOnlyWhereNothingIsLost() {
    String policy =
        document(
            "MutatingPolicy",
            "matchConstraints: {resourceRules: ["
                + rule("x.io", "widgets")
                + "]}\nmutations:\n"
                + apply("Object{spec: Object.spec{parts: [2]}}"));
    String widget = "{apiVersion: x.io/v1, kind: Widget, metadata: {name: w}, spec: {%s}}";
    assertThat(decide(policy, widget.formatted("a: 1")).patchedResource().get("spec"))
        .isEqualTo(yaml("{a: 1, parts: [2]}"));
    assertThat(decide(policy, widget.formatted("parts: [1]")).allowed()).isFalse();

    String replacing =
        policy.replaceFirst("( *)mutations:", "$1evaluation: {useServerSideApply: true}\n$0");
    assertThat(decide(replacing, widget.formatted("parts: [1]")).patchedResource().get("spec"))
        .isEqualTo(yaml("{parts: [2]}"));
    Decision mayHaveAKey =
        decide(replacing.replace("[2]", "[{'name': 'b'}]"), widget.formatted("parts: [{name: a}]"));
    assertThat(results(mayHaveAKey)).singleElement().asString().contains("merge key is not known");
    assertThat(mayHaveAKey.patch()).isEmpty();
  }

  @Test
  void eachMutationSeesTheOneBefore() {
    Decision decision =
        mutate(
            POD,
            patch(
                "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('a/b'), value: 'x'}]"),
            apply(
                "Object{metadata: Object.metadata{annotations: {'seen': object.metadata.labels['a/b']}}}"));
    assertThat(decision.patchedResource().at("/metadata/annotations/seen").asText()).isEqualTo("x");
  }

  @Test
  void aFailedTestLeavesTheResourceAlone() {
    Decision decision =
        mutate(
            POD,
            patch(
                "[JSONPatch{op: 'remove', path: '/spec'}, JSONPatch{op: 'test', path: '/kind', value: 'Job'}]"));
    assertThat(results(decision)).containsExactly("PASS success");
    assertThat(decision.patch()).isEmpty();
  }

  @Test
  void aControllerIsChangedInItsTemplate() {
    String[] mutations = {
      apply("Object{metadata: Object.metadata{labels: {'was': object.metadata.labels.tier}}}"),
      patch("[JSONPatch{op: 'add', path: '/spec/hostname', value: object.spec.containers[0].name}]")
    };
    JsonNode expected =
        yaml(
            "{metadata: {labels: {tier: pod, was: pod}}, spec: {containers: [{name: app, image: 'app:1'}], hostname: app}}");
    assertThat(mutate(DEPLOYMENT, mutations).patchedResource().at("/spec/template"))
        .isEqualTo(expected);
    assertThat(mutate(CRON_JOB, mutations).patchedResource().at("/spec/jobTemplate/spec/template"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"Never, 2, 2", "IfNeeded, 3, 3"})
  void aPolicyMayAskToSeeWhatLaterOnesAdd(String reinvocation, String count, int results) {
    String counts =
        forPods(
            "MutatingPolicy",
            "reinvocationPolicy: "
                + reinvocation
                + "\nmutations:\n"
                + apply(
                    "Object{metadata: {'labels': {'count': string(size(object.spec.containers))}}}"));
    String adds =
        forPods(
                "MutatingPolicy",
                "mutations:\n" + apply("Object{spec: {'containers': [{'name': 'proxy'}]}}"))
            .replace("{name: p}", "{name: q}");
    Decision decision = decide(counts + adds, POD);
    assertThat(decision.patchedResource().at("/metadata/labels/count").asText()).isEqualTo(count);
    assertThat(decision.results()).hasSize(results);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      MutatingPolicy | resourceRules: [MAPS] | far five one
      NamespacedMutatingPolicy | resourceRules: [MAPS] | five one
      MutatingPolicy | resourceRules: [MAPS], objectSelector: {matchLabels: {use: limit}} | five one
      MutatingPolicy | resourceRules: [MAPS], namespaceSelector: {matchLabels: {stage: prod}} | five one
      MutatingPolicy | expression: "resource.Get('v1', 'configmaps', object.metadata.namespace, 'one')" | one
      MutatingPolicy | expression: "resource.List('v1', 'configmaps', 'bank')" | far
      """)
  void targetsAreChangedInsteadOfTheRequest(String kind, String targets, String names) {
    String fields =
        "targetMatchConstraints: {"
            + targets.replace("MAPS", rule("", "configmaps"))
            + "}\nmutations:\n"
            + apply("Object{data: {'by': request.name + '/' + object.kind}}");
    Decision decision = decide(forPods(kind, fields), POD);
    assertThat(decision.patch()).isEmpty();
    assertThat(decision.changes())
        .allMatch(change -> change.desired().at("/data/by").asText().equals("web/ConfigMap"))
        .extracting(change -> change.desired().at("/metadata/name").asText())
        .containsExactlyInAnyOrder(names.split(" "));
  }

  @Test
  void withoutTargetsAScanChangesTheStoredResourceItself() {
    PolicySet policies =
        compile(
            forPods(
                "MutatingPolicy",
                "evaluation: {mutateExisting: {enabled: true}}\nmutations:\n"
                    + apply("Object{spec: {'hostname': 'h'}}")));
    assertThat(policies.evaluate(Request.create(POD)).changes()).isEmpty();
    assertThat(
            policies
                .evaluate(
                    Request.create(POD),
                    EvaluationOptions.backgroundScan().withPhases(Phase.GENERATE))
                .changes())
        .extracting(change -> change.desired().at("/spec/hostname").asText())
        .containsExactly("h");
  }

  @Test
  void serverSideApplyReplacesAtomicFields() {
    Decision decision =
        decide(
            forPods(
                "MutatingPolicy",
                "evaluation: {useServerSideApply: true}\nmutations:\n"
                    + apply("Object{spec: {'containers': [{'name': 'app', 'args': ['x']}]}}")),
            POD);
    assertThat(decision.patchedResource().at("/spec/containers"))
        .extracting(each -> each.path("image").asText() + each.path("args"))
        .containsExactly("app:1[\"x\"]", "log:1");
  }

  @Test
  void auditAnnotationsSeeThePatchedObjectAndTheirErrorIsTheResult() {
    String policy =
        forPods(
            "MutatingPolicy",
            "auditAnnotations: [{key: host, valueExpression: object.spec.hostname}, {key: none, valueExpression: \"''\"}]\nmutations:\n"
                + apply("Object{spec: {'hostname': 'h'}}"));
    assertThat(decide(policy, POD).results().get(0).properties()).isEqualTo(Map.of("host", "h"));
    Decision broken = decide(policy.replace("spec.hostname", "zz"), POD);
    assertThat(results(broken))
        .containsExactly(
            "ERROR failed to evaluate policy: failed to evaluate auditAnnotation 'host': no such key: zz");
    assertThat(broken.patch()).isEmpty();
  }

  @Test
  void targetConditionsAreTestedOnEachTarget() {
    Decision decision =
        decide(
            forPods(
                "MutatingPolicy",
                "targetMatchConstraints: {resourceRules: ["
                    + rule("", "configmaps")
                    + "]}\nvariables: [{name: most, expression: int(object.data.most)}]\n"
                    + "targetMatchConditions: [{name: c, expression: variables.most > 4}]\nmutations:\n"
                    + apply("Object{data: {'by': 'p'}}")),
            POD);
    assertThat(decision.changes())
        .extracting(change -> change.desired().at("/metadata/name").asText())
        .containsExactlyInAnyOrder("five", "far");
    assertThat(results(decision))
        .containsExactlyInAnyOrder("PASS success", "PASS success", "SKIP skip");
  }
}
