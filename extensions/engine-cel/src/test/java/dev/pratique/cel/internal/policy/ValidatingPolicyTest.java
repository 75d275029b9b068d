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
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.report.Reports;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidatingPolicyTest {
  private static String policy(String fields) {
    return forPods("ValidatingPolicy", fields);
  }

  private static String exception(String name, String labels, String fields) {
    return """
        apiVersion: policies.kyverno.io/v1
        kind: PolicyException
        metadata: {name: %s, namespace: shop, labels: {%s}}
        spec: {policyRefs: [{name: p, kind: ValidatingPolicy}], %s}
        ---
        """
        .formatted(name, labels, fields);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {expression: 'true'} | PASS success
      {expression: 'true'}, {expression: 'false'} | FAIL CEL expression validation failed at index 1
      {expression: 'false', message: first}, {expression: 'object.zz'} | FAIL first
      {expression: 'false', message: m, messageExpression: "'no ' + object.kind"} | FAIL no Pod
      {expression: 'false', messageExpression: object.zz} | FAIL failed to evaluate message expression: no such key: zz
      {expression: 'object.zz'} | ERROR error: no such key: zz
      {expression: 'object.kind'} | ERROR error: type conversion error from 'string' to 'bool'
      {expression: 'request.userInfo.username == ""'} | ERROR error: no such key: username
      {expression: 'oldObject == null && request.operation == "CREATE"'} | PASS success
      {expression: 'namespaceObject.metadata.labels.stage == "prod"'} | PASS success
      {expression: 'object.spec.containers[0].ports[0].containerPort + 1 == 81'} | PASS success
      """)
  void theFirstValidationThatIsNotTrueDecides(String validations, String result) {
    assertThat(results(policy("validations: [" + validations + "]"), POD)).containsExactly(result);
  }

  @Test
  void aVariableIsComputedOnlyIfItIsRead() {
    String fields =
        """
        variables:
        - {name: broken, expression: object.zz}
        - {name: count, expression: size(object.spec.containers)}
        - {name: twice, expression: variables.count * 2}
        validations: [{expression: variables.twice == 4}]
        """;
    assertThat(results(policy(fields), POD)).containsExactly("PASS success");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Fail   | true  | ERROR failed to load context: no such key: zz
      Fail   | false | SKIP skip
      Ignore | true  | SKIP failurePolicy is Ignore, and matchConditions could not be evaluated: no such key: zz
      """)
  void aFalseConditionOrTheFailurePolicyExcusesABrokenCondition(
      String failurePolicy, String second, String result) {
    String fields =
        """
        failurePolicy: %s
        matchConditions: [{name: a, expression: object.zz}, {name: b, expression: '%s'}]
        validations: [{expression: 'false'}]
        """;
    assertThat(results(policy(fields.formatted(failurePolicy, second)), POD))
        .containsExactly(result);
  }

  @Test
  void actionsDecideBetweenDenialWarningAndReport() {
    String fields =
        "validationActions: [%s]\nvalidations: [{expression: 'false', message: too big}]";
    assertThat(decide(policy(fields.formatted("")), POD).denialMessage())
        .contains("Policy p failed: too big");
    assertThat(decide(policy(fields.formatted("Audit, Deny")), POD).allowed()).isFalse();
    assertThat(decide(policy(fields.formatted("Audit, Warn")), POD).warnings())
        .containsExactly("Policy p failed: too big");
    Decision audited = decide(policy(fields.formatted("Audit")), POD);
    assertThat(audited.allowed()).isTrue();
    assertThat(audited.warnings()).isEmpty();
    assertThat(results(audited)).containsExactly("FAIL too big");
  }

  @Test
  void anErrorInAValidationDeniesWhateverTheFailurePolicy() {
    assertThat(
            decide(policy("failurePolicy: Ignore\nvalidations: [{expression: object.zz}]"), POD)
                .denialMessage())
        .contains("Policy p error: error: no such key: zz");
  }

  @Test
  void auditAnnotationsReachTheAnswerAndTheReport() {
    String fields =
        """
        validations: [{expression: '%s'}]
        auditAnnotations: [{key: pod, valueExpression: object.metadata.name}, {key: none, valueExpression: 'null'}]
        """;
    assertThat(decide(policy(fields.formatted(true)), POD).auditAnnotations())
        .isEqualTo(Map.of("pod", "web"));
    assertThat(decide(policy(fields.formatted(false)), POD).results().get(0).properties())
        .isEqualTo(Map.of("pod", "web", "cel.validationIndex", "0"));
    assertThat(decide(policy(fields.formatted(true)), POD).results().get(0).properties())
        .isEqualTo(Map.of("pod", "web"));
  }

  @Test
  void aControllerIsJudgedByItsTemplateButInItsOwnNamespace() {
    String policy =
        policy(
            """
            variables: [{name: tier, expression: "object.metadata.labels.tier // it's the Pod's"}]
            validations:
            - expression: 'false'
              messageExpression: >-
                [variables.tier, object.metadata.namespace, object.kind, 'object.spec',
                 string(size(object.spec.containers)), request.object.spec.containers[0].name].join(' ')
            """);
    assertThat(results(policy, POD)).containsExactly("FAIL front shop Pod object.spec 2 app");
    assertThat(results(policy, DEPLOYMENT))
        .containsExactly("FAIL pod shop Deployment object.spec 1 app");
    assertThat(results(policy, CRON_JOB))
        .containsExactly("FAIL pod shop CronJob object.spec 1 app");
  }

  @Test
  void autogenRewordsMessagesAndKeepsToTheListedControllers() {
    String policy =
        policy(
            """
            autogen: {podControllers: {controllers: [deployments]}}
            validations: [{expression: 'oldObject.spec.containers.size() == 0', message: set object.spec.x}]
            """);
    assertThat(results(compile(policy).evaluate(Request.update(DEPLOYMENT, DEPLOYMENT))))
        .containsExactly("FAIL set object.spec.template.spec.x");
    assertThat(results(policy, CRON_JOB)).isEmpty();
  }

  @Test
  void jsonModeSeesPayloadsAndNothingElse() {
    PolicySet policies =
        compile(
            document(
                "ValidatingPolicy",
                "evaluation: {mode: JSON}\nvalidations: [{expression: object.size < 3, message: big}]"));
    assertThat(results(policies.evaluate(Request.payload("{size: 4}"))))
        .containsExactly("FAIL big");
    assertThat(policies.evaluate(Request.create(POD)).results()).isEmpty();
  }

  @Test
  void aNamespacedPolicyKeepsToItsNamespace() {
    String policy =
        forPods("NamespacedValidatingPolicy", "validations: [{expression: 'false', message: m}]");
    assertThat(results(policy, POD)).containsExactly("FAIL m");
    assertThat(results(policy, POD.replace("shop", "bank"))).isEmpty();
  }

  @Test
  void exceptionsHandOverTheirListsAndAFullOneWins() {
    String policy =
        policy(
            "validations: [{expression: 'object.spec.containers.all(c, c.image in exceptions.allowedImages + exceptions.allowedValues)', message: m}]");
    String images = exception("images", "", "images: ['app:1']");
    String full =
        exception(
            "full", "", "matchConditions: [{name: c, expression: object.metadata.name == 'web'}]");
    assertThat(results(policy + images, POD)).containsExactly("FAIL m");
    assertThat(results(policy + images + exception("values", "", "allowedValues: ['log:1']"), POD))
        .containsExactly("PASS success");
    assertThat(results(policy + images + full, POD))
        .containsExactly("SKIP rule is skipped due to policy exception: shop/full");
    assertThat(results(policy + full, POD.replace("web", "other"))).containsExactly("FAIL m");
  }

  @Test
  void theExceptionWithTheHighestPrioritySaysWhatIsReported() {
    Decision decision =
        decide(
            policy("validations: [{expression: 'false'}]")
                + exception("low", "polex.kyverno.io/priority: '1'", "reportResult: skip")
                + exception("high", "polex.kyverno.io/priority: '2'", "reportResult: pass"),
            POD);
    assertThat(results(decision))
        .containsExactly("PASS rule is passed due to policy exception: shop/low, shop/high");
    assertThat(
            Reports.policyReports()
                .entry(decision.results().get(0), Instant.EPOCH)
                .path("rule")
                .asText())
        .isEqualTo("exception");
  }

  @Test
  void theExplanationHasEachConditionVariableAndValidation() {
    String policy =
        policy(
            """
            matchConditions: [{name: named, expression: has(object.metadata.name)}]
            variables: [{name: count, expression: size(object.spec.containers)}]
            validations: [{expression: variables.count < 2}]
            """);
    assertThat(
            compile(policy)
                .evaluate(Request.create(POD), EvaluationOptions.defaults().withExplanation())
                .explanation()
                .orElseThrow()
                .steps())
        .extracting(Explanation.Step::text)
        .containsSubsequence(
            "resourceRules/0 covers \"CREATE v1 pods web\"",
            "matchConditions/named: `has(object.metadata.name)` is true",
            "variables.count is 2",
            "validations/0: `variables.count < 2` is false");
  }

  @Test
  void theExplanationHidesWhatCameFromASecret() {
    String policy =
        document(
            "ValidatingPolicy",
            "matchConstraints: {resourceRules: ["
                + rule("", "secrets")
                + "]}\nvariables: [{name: key, expression: object.data.key}]\nvalidations: [{expression: size(variables.key) > 1}]");
    Request request =
        Request.create(
            "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: c2VjcmV0}}");
    assertThat(
            compile(policy)
                .evaluate(request, EvaluationOptions.defaults().withExplanation())
                .explanation()
                .orElseThrow()
                .steps())
        .extracting(Explanation.Step::text)
        .contains("variables.key is <hidden>")
        .noneMatch(text -> text.contains("c2VjcmV0"));
  }

  @Test
  void anErrorInAValidationHasAnIndexAndOneInAConditionARuleName() {
    RuleResult validation =
        decide(policy("validations: [{expression: 'true'}, {expression: object.zz}]"), POD)
            .results()
            .get(0);
    assertThat(validation.properties()).isEqualTo(Map.of("cel.validationIndex", "1"));
    assertThat(validation.reportedRule()).isEmpty();
    assertThat(
            decide(policy("matchConditions: [{name: c, expression: object.zz}]"), POD)
                .results()
                .get(0)
                .reportedRule())
        .isEqualTo("evaluation");
  }

  @Test
  void aScanReportsNothingForAMissedCondition() {
    PolicySet policies = compile(policy("matchConditions: [{name: c, expression: 'false'}]"));
    assertThat(policies.evaluate(Request.create(POD), EvaluationOptions.backgroundScan()).results())
        .isEmpty();
    assertThat(results(policies.evaluate(Request.create(POD)))).containsExactly("SKIP skip");
  }

  @ParameterizedTest
  @CsvSource({
    "2029-12-31T23:59:59Z, false",
    "2030-01-01T00:30:00+01:00, false",
    "2030-01-01T00:00:01Z, true"
  })
  void anExceptionEndsWhenItExpires(String end, boolean allowed) {
    PolicySet policies =
        compile(
            PolicyEngine.builder()
                .clock(Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC)),
            policy("validations: [{expression: 'false'}]")
                + exception("e", "", "properties: {ticket: a}, expiresAt: '" + end + "'"));
    assertThat(policies.evaluate(Request.create(POD)).allowed()).isEqualTo(allowed);
  }

  @Test
  void aBrokenExceptionCancelsNoOther() {
    String policy =
        policy("validations: [{expression: 'false'}]")
            + exception("a", "", "matchConditions: [{name: c, expression: object.zz}]");
    assertThat(results(policy, POD))
        .containsExactly("ERROR failed to evaluate exception shop/a: no such key: zz");
    assertThat(decide(policy + exception("b", "", "reportResult: skip"), POD).allowed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "pods, resize, false",
    "pods, ephemeralcontainers, false",
    "*, ephemeralcontainers, false",
    "pods, status, true"
  })
  void aRuleForPodsSeesTheSubresourcesThatChangeTheirSpec(
      String resource, String subresource, boolean allowed) {
    String policy =
        document(
            "ValidatingPolicy",
            "matchConstraints: {resourceRules: ["
                + rule("", resource)
                + "]}\nvalidations: [{expression: 'false'}]");
    Request request = Request.update(POD, POD).withSubresource("v1", "Pod", subresource);
    assertThat(compile(policy).evaluate(request).allowed()).isEqualTo(allowed);
    assertThat(
            compile(
                    policy.replace(
                        "]}]}",
                        "]}], excludeResourceRules: [" + rule("", "pods/" + subresource) + "]}"))
                .evaluate(request)
                .allowed())
        .isTrue();
  }

  @Test
  void aBrokenPolicyIsAnErrorOnWhatItMatchesAndOnNothingElse() {
    PolicySet policies =
        PolicyEngine.create()
            .compile(
                Manifests.text(
                    policy("validations: [{expression: '1 +'}]")
                        + document("ValidatingPolicy", "validations: [{expression: 'true'}]")
                            .replace("{name: p}", "{name: q}")))
            .policies();
    assertThat(policies.evaluate(Request.create(DEPLOYMENT)).denialMessage().orElseThrow())
        .startsWith("Policy p error: the rule cannot be compiled");
    assertThat(
            policies
                .evaluate(Request.create("{apiVersion: v1, kind: Secret, metadata: {name: s}}"))
                .results())
        .isEmpty();
  }

  @Test
  void aNamespacedPolicyMakesHttpCallsOnlyIfTheHostAllowsIt() {
    Manifests policy =
        Manifests.text(
            forPods(
                "NamespacedValidatingPolicy",
                "validations: [{expression: \"http.get('https://a.test').ok\"}]"));
    assertThat(PolicyEngine.create().compile(policy).diagnostics())
        .extracting(Diagnostic::message)
        .containsExactly(
            "http.* is not allowed in namespaced policies; set --allowHTTPInNamespacedPolicies to enable");
    assertThat(
            PolicyEngine.builder()
                .serviceCallsFromNamespaces(true)
                .build()
                .compile(policy)
                .diagnostics())
        .isEmpty();
  }
}
