package dev.pratique.cel.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.Lookup;
import dev.pratique.testing.Samples;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureLocationTest {
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: web, namespace: shop, labels: {a/b: one, tier: front}}
      spec:
        hostPID: true
        initContainers: [{name: init, image: "init:latest"}]
        containers:
        - {name: app, image: "app:1", securityContext: {privileged: false, capabilities: {add: [CHOWN, NET_ADMIN]}}}
        - {name: log, image: "log:1", securityContext: {privileged: true}}
        - {name: bare, image: "bare:latest"}
      """;

  private static String policy(String... expressions) {
    return Policies.forPods(
        "ValidatingPolicy",
        """
        variables:
        - {name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
        - {name: isolated, expression: "!object.spec.hostPID"}
        validations:
        """
            + Stream.of(expressions)
                .map(each -> "- expression: \"" + each + "\"\n")
                .collect(Collectors.joining()));
  }

  private static RuleResult result(String policy, String resource, EvaluationOptions options) {
    return Policies.compile(policy).evaluate(Request.create(resource), options).results().get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
      !has(object.spec.hostPID) || object.spec.hostPID == false => /spec/hostPID
      object.metadata.name == 'web' && has(object.metadata.labels.team) => /metadata/labels/team
      object.metadata.labels['a/b'] == 'two' => /metadata/labels/a~1b
      'team' in object.metadata.labels => /metadata/labels
      object.metadata.labels.all(k, !k.contains('/')) => /metadata/labels/a~1b
      object.spec.containers.all(c, !has(c.securityContext) || !c.securityContext.privileged) => /spec/containers/1/securityContext/privileged
      !object.spec.containers.exists(c, c.image.endsWith(':latest')) => /spec/containers/2/image
      object.spec.containers.exists(c, c.name == 'proxy') => /spec/containers
      object.spec.containers.filter(c, c.name == 'log').size() == 0 => /spec/containers/1/name
      object.spec.containers.all(i, c, i == 0 || c.?resources.?limits.hasValue()) => /spec/containers/1/resources/limits
      object.spec.containers[0].securityContext.capabilities.add.all(a, a in ['CHOWN']) => /spec/containers/0/securityContext/capabilities/add/1
      variables.all.all(c, c.name != 'init') => /spec/initContainers/0/name
      variables.all[3].name == 'x' => /spec/initContainers/0/name
      variables.isolated == true => /spec/hostPID
      cel.bind(s, object.spec, s.?hostPID.orValue(false) ? size(s.containers) < 2 : true) => /spec/containers
      object.spec.hostPID ? false : true => /spec/hostPID
      dyn(size(object.spec.containers)) == 0.0 => /spec/containers
      request.operation == 'DELETE' => ""
      """)
  void aFailurePointsAtTheFieldThatDecided(String expression, String path) {
    RuleResult result = result(policy(expression), POD, EvaluationOptions.defaults());

    assertThat(result.status()).isEqualTo(Status.FAIL);
    assertThat(result.path().orElse("")).isEqualTo(path);
  }

  @Test
  void onAControllerThePathLeadsIntoItsTemplate() {
    RuleResult result =
        result(
            policy("object.spec.containers.all(c, c.image == 'x')"),
            Policies.CRON_JOB,
            EvaluationOptions.defaults());

    assertThat(result.violations())
        .singleElement()
        .hasToString(
            "/spec/jobTemplate/spec/template/spec/containers/0/image: wanted validations/0 to hold, found \"app:1\"");
  }

  @Test
  void allViolationsTakeInEveryElementAndTheLaterValidations() {
    RuleResult result =
        result(
            policy(
                "true",
                "variables.all.all(c, !c.image.endsWith(':latest'))",
                "has(object.spec)",
                "variables.isolated"),
            POD,
            EvaluationOptions.defaults().withAllViolations());

    assertThat(result.violations())
        .extracting(Violation::path)
        .containsExactly(
            "/spec/containers/2/image", "/spec/initContainers/0/image", "/spec/hostPID");
    assertThat(result.failedCheck()).hasValue(1);
    assertThat(result.rule().checks()).extracting(Position::line).containsExactly(10, 11, 12, 13);
  }

  @Test
  void findingTheFieldRepeatsNoCall() {
    AtomicInteger calls = new AtomicInteger();
    PolicySet policies =
        Policies.compile(
            PolicyEngine.builder()
                .serviceCalls(
                    (call, deadline) ->
                        Lookup.found(Json.object().put("n", calls.incrementAndGet()))),
            policy("http.get('https://service.test/').n == 1 && !object.spec.hostPID"));

    Decision decision =
        policies.evaluate(Request.create(POD), EvaluationOptions.defaults().withAllViolations());

    assertThat(decision.results().get(0).path()).hasValue("/spec/hostPID");
    assertThat(calls).hasValue(1);
  }

  @Test
  void aClusterPolicyHasChecksTooAndQuotesNoSecret() {
    String policy =
        Samples.policy(
            "p",
            "Secret",
            "validate: {cel: {expressions: [{expression: 'true'}, {expression: \"object.data.key == ''\"}]}}");

    RuleResult result =
        result(
            policy,
            Samples.resource("Secret", "name: s", "data: {key: c2VjcmV0}"),
            EvaluationOptions.defaults());

    assertThat(result.violations())
        .singleElement()
        .hasToString("/data/key: wanted expressions/1 to hold, found <hidden>");
    assertThat(result.rule().checks()).hasSize(2);
    assertThat(result.failedCheck()).hasValue(1);
  }

  @Test
  void theExplanationSaysWhatAMissingNamespaceNeeds() {
    PolicySet policies =
        Policies.compile(PolicyEngine.builder(), policy("has(namespaceObject.metadata)"));
    EvaluationOptions explained = EvaluationOptions.defaults().withExplanation();

    assertThat(policies.evaluate(Request.create(POD), explained).explanation().toString())
        .contains(
            "namespaceObject needs the Namespace \"shop\", which is not known: give the engine a `namespaces` source");
  }
}
