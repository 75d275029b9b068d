package dev.pratique.internal.classic.exception;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.User;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyExceptionTest {
  private static final JsonNode POD = Fixtures.pod("{hostPID: true, hostIPC: true}");
  private static final String DENY =
      Fixtures.policy(
          "Pod", "context: [{name: tier, variable: {value: gold}}]\nvalidate: {deny: {}}");
  private static final String BASELINE =
      Fixtures.policy("Pod", "validate: {podSecurity: {level: baseline}}");
  private static final String RULE = "exceptions: [{policyName: p, ruleNames: [r]}]";
  private static final String PODS = "match: {any: [{resources: {kinds: [Pod]}}]}";

  private static String exception(String name, String... fields) {
    return "---\n{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: %s, namespace: ops}, spec: {%s}}\n"
        .formatted(name, String.join(", ", fields));
  }

  private static RuleResult result(String documents, Request request) {
    return Fixtures.compile(documents).evaluate(request).results().get(0);
  }

  private static Status status(String documents) {
    return result(documents, Request.create(POD)).status();
  }

  @Test
  void namesEveryExceptionThatLiftsTheRule() {
    String older = exception("b", RULE, PODS).replace("/v2,", "/v2beta1,");

    RuleResult result = result(DENY + exception("a", RULE, PODS) + older, Request.create(POD));

    assertThat(result.message()).isEqualTo("rule is skipped due to policy exceptionsops/a, ops/b");
    assertThat(result.exceptions()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @CsvSource({
    "p, r, SKIP",
    "p, *, SKIP",
    "p, autogen-r, FAIL",
    "q, r, FAIL",
    "*, r, FAIL",
    "shop/p, r, FAIL"
  })
  void findsItsRulesByName(String policy, String rule, Status status) {
    String names = "exceptions: [{policyName: '%s', ruleNames: ['%s']}]".formatted(policy, rule);

    assertThat(status(DENY + exception("e", names, PODS))).isEqualTo(status);
  }

  @Test
  void aNamespacedPolicyIsNamedWithItsNamespace() {
    String policy =
        DENY.replace("ClusterPolicy", "Policy").replace("{name: p}", "{name: p, namespace: shop}");

    assertThat(status(policy + exception("e", RULE, PODS))).isEqualTo(Status.FAIL);
    assertThat(status(policy + exception("e", RULE.replace(": p,", ": shop/p,"), PODS)))
        .isEqualTo(Status.SKIP);
  }

  @Test
  void aGeneratedRuleHasToBeNamed() {
    Request deployment =
        Request.create("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}");
    String match = PODS.replace("Pod", "Deployment");

    assertThat(result(DENY + exception("e", RULE, match), deployment).status())
        .isEqualTo(Status.FAIL);
    assertThat(
            result(DENY + exception("e", RULE.replace("[r]", "[autogen-r]"), match), deployment)
                .status())
        .isEqualTo(Status.SKIP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {any: [{resources: {names: ['w*']}}]}                                | SKIP
          {all: [{resources: {kinds: [Pod]}}, {resources: {namespaces: [a]}}]} | FAIL
          {any: [{resources: {kinds: [Pod], operations: [DELETE]}}]}           | FAIL
          {}                                                                   | FAIL
          """)
  void coversWhatItMatches(String match, Status status) {
    assertThat(status(DENY + exception("e", RULE, "match: " + match))).isEqualTo(status);
  }

  @Test
  void anExceptionForAUserCoversNobodyElse() {
    String documents =
        DENY
            + exception(
                "e",
                RULE,
                "match: {any: [{resources: {kinds: [Pod]}, subjects: [{kind: User, name: ann}]}]}");

    assertThat(result(documents, Request.create(POD).withUser(User.named("ann"))).status())
        .isEqualTo(Status.SKIP);
    assertThat(result(documents, Request.create(POD).withUser(User.named("bob"))).status())
        .isEqualTo(Status.FAIL);
    assertThat(status(documents)).isEqualTo(Status.FAIL);
  }

  @Test
  void coversTheSubresourcesThatARuleForPodsDoes() {
    Request request = Request.update(POD, POD).withSubresource("v1", "Pod", "ephemeralcontainers");

    assertThat(result(DENY + exception("e", RULE, PODS), request).status()).isEqualTo(Status.SKIP);
    assertThat(
            result(
                    DENY + exception("e", RULE, PODS),
                    request.withSubresource("v1", "Pod", "resize"))
                .status())
        .isEqualTo(Status.SKIP);
    assertThat(result(DENY, request).status()).isEqualTo(Status.FAIL);
    assertThat(
            result(
                    DENY + exception("e", RULE, PODS.replace("Pod", "Pod/ephemeralcontainers")),
                    request)
                .status())
        .isEqualTo(Status.SKIP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {all: [{key: '{{ tier }}', operator: Equals, value: gold}]}               | SKIP
          {any: [{key: '{{ tier }}', operator: Equals, value: iron}]}               | FAIL
          {all: [{key: '{{ request.object.none }}', operator: NotEquals, value: a}]} | FAIL
          {any: []}                                                                 | SKIP
          """)
  void appliesOnlyIfItsConditionsAreKnownToHold(String conditions, Status status) {
    assertThat(status(DENY + exception("e", RULE, PODS, "conditions: " + conditions)))
        .isEqualTo(status);
  }

  @Test
  void oneThatCannotBeEvaluatedSpoilsNoOther() {
    String broken =
        "conditions: {all: [{key: '{{ request.object.none }}', operator: Equals, value: a}]}";

    assertThat(
            result(
                    DENY + exception("a", RULE, PODS, broken) + exception("b", RULE, PODS),
                    Request.create(POD))
                .exceptions())
        .containsExactly("b");
  }

  @Test
  void canStayOutOfBackgroundScans() {
    PolicySet policies =
        Fixtures.compile(
            DENY.replace("background: false", "background: true")
                + exception("e", RULE, PODS, "background: false"));

    assertThat(policies.evaluate(Request.create(POD)).results().get(0).status())
        .isEqualTo(Status.SKIP);
    assertThat(
            policies
                .evaluate(Request.create(POD), EvaluationOptions.backgroundScan())
                .results()
                .get(0)
                .status())
        .isEqualTo(Status.FAIL);
  }

  @Test
  void exceptionsForControlsAddUp() {
    String control =
        "podSecurity: [{controlName: Host Namespaces, restrictedField: spec.%s, values: ['true']}]";
    String one = BASELINE + exception("a", RULE, PODS, control.formatted("hostPID"));
    String both = one + exception("b", RULE, PODS, control.formatted("hostIPC"));

    assertThat(result(one, Request.create(POD)).message())
        .contains("spec.hostIPC")
        .doesNotContain("spec.hostPID");
    assertThat(result(both, Request.create(POD)).message())
        .isEqualTo("rule is skipped due to policy exceptions ops/a, ops/b");
    assertThat(result(both, Request.create(Fixtures.pod("{}"))).status()).isEqualTo(Status.PASS);
  }

  @Test
  void withoutControlsItLiftsAllOfPodSecurity() {
    assertThat(result(BASELINE + exception("e", RULE, PODS), Request.create(POD)).message())
        .isEqualTo("rule is skipped due to policy exception ops/e");
  }
}
