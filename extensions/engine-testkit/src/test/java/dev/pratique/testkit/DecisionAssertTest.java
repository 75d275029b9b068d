package dev.pratique.testkit;

import static dev.pratique.testing.Samples.QUOTA;
import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.TIER;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static dev.pratique.testkit.PolicyAssertions.assertThat;
import static dev.pratique.testkit.Testers.tester;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Phase;
import dev.pratique.Request;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;

class DecisionAssertTest {
  private static final String GOOD = pod("web", "team: a");
  private static final String BAD = pod("web", "team: ''");
  private static final String SERVICE = resource("Service", "name: web", "spec: {}");
  private static final String NAMESPACE = resource("Namespace", "name: shop", "spec: {}");

  private final PolicyTester team = tester(policy("team", "Pod", TEAM));
  private final PolicyTester tier = tester(policy("tier", "Pod", TIER));

  private static void fails(ThrowableAssert.ThrowingCallable assertion, String... parts) {
    assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageContainingAll(parts);
  }

  @Test
  void tellsAllowedFromDenied() {
    assertThat(team.create(GOOD)).isAllowed().passes().hasNoWarnings().passesRule("team/r");
    assertThat(team.create(BAD))
        .isDenied()
        .failsRule("r")
        .atPath("/metadata/labels/team")
        .withMessageContaining("name a team")
        .and()
        .failsRule("team");
    fails(
        () -> assertThat(team.create(BAD)).isAllowed(),
        "Expected Pod shop/web to be allowed",
        "team/r (policy.yaml:7:5)");
    fails(() -> assertThat(team.create(GOOD)).isDenied(), "but it was allowed");
    fails(() -> assertThat(team.create(BAD)).passes(), "team/r gave fail");
    fails(() -> assertThat(team.create(GOOD)).failsRule("r"), "the result is pass");
  }

  @Test
  void nothingPassesThatDidNotMatch() {
    assertThat(team.create(SERVICE)).isAllowed().doesNotMatchRule("team/r");
    fails(() -> assertThat(team.create(SERVICE)).passes(), "no rule matched", "v1/Service");
    fails(
        () -> assertThat(team.create(SERVICE)).passesRule("r"),
        "the rule did not match",
        "v1/Service");
    fails(() -> assertThat(team.create(SERVICE)).skipsRule("r"), "the rule did not match");
    fails(() -> assertThat(team.create(GOOD)).doesNotMatchRule("r"), "but it did");
  }

  @Test
  void refusesUnknownAndAmbiguousNames() {
    fails(
        () -> assertThat(team.create(SERVICE)).doesNotMatchRule("taem"),
        "There is no rule or policy `taem`; try `team`");
    fails(() -> assertThat(team.create(GOOD)).passesRule("other/r"), "There is no rule or policy");
    Decision both = tester(policy("team", "Pod", TEAM) + policy("tier", "Pod", TIER)).create(GOOD);
    fails(() -> assertThat(both).passesRule("r"), "ambiguous", "`team/r`", "`tier/r`");
  }

  @Test
  void aRuleThatWasNeverTriedIsNoMismatch() {
    Decision mutationOnly =
        team.evaluate(Request.create(BAD), EvaluationOptions.defaults().withPhases(Phase.MUTATE));
    fails(() -> assertThat(mutationOnly).doesNotMatchRule("r"), "never tried");
  }

  @Test
  void takesAPlainDecisionButDoesNotGuessAboutIt() {
    assertThat(team.policies().evaluate(Request.create(BAD))).failsRule("r");
    Decision plain = team.policies().evaluate(Request.create(SERVICE));
    fails(() -> assertThat(plain).doesNotMatchRule("r"), "withExplanation()");
    fails(() -> assertThat(plain).passesRule("r"), "No rule or policy `r` matched");
    fails(() -> assertThat(plain).isMutatedIdempotently(), "PolicyTester");
    assertThat(
            team.policies()
                .evaluate(Request.create(SERVICE), EvaluationOptions.defaults().withExplanation()))
        .doesNotMatchRule("r");
  }

  @Test
  void findsTheCopyForAControllerByTheWrittenName() {
    Decision decision =
        team.create(
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {metadata: {labels: {app: d}}}}}");
    assertThat(decision)
        .failsRule("r")
        .atPath("/spec/template/metadata/labels/team/")
        .and()
        .failsRule("autogen-r");
    assertThatThrownBy(() -> assertThat(decision).passesRule("r"))
        .hasMessageContaining("team/autogen-r")
        .hasMessageNotContaining("cronjob");
  }

  @Test
  void showsTheOtherMessageOrPath() {
    RuleAssert rule = assertThat(team.create(BAD)).failsRule("r");
    rule.withMessage("validation error: name a team. rule r failed at path /metadata/labels/team/");
    fails(() -> rule.withMessage("name a team"), "Instead:\n  validation error: name a team.");
    fails(() -> rule.withMessageContaining("100%d"), "100%d");
    fails(() -> rule.atPath("/metadata/labels"), "Instead:\n  /metadata/labels/team");
    fails(() -> rule.byException("x"), "but there is none");
  }

  @Test
  void anErrorIsNeitherAFailureNorADenialByARule() {
    Decision decision =
        tester(
                policy(
                    "p",
                    "Pod",
                    "validate: {failureAction: Enforce, deny: {conditions: {all: [{key: '{{ request.object.typo }}', operator: Equals, value: 1}]}}}"))
            .create(GOOD);
    assertThat(decision).hasErrorInRule("r").withMessageContaining("typo");
    fails(() -> assertThat(decision).isDenied(), "denied by an error");
    fails(() -> assertThat(decision).failsRule("r"), "the result is error", "Error:\n  failed to");
    Decision broken =
        tester(policy("p", "Pod", TIER.replace("free", "'{{ request.object.typo }}'")))
            .create(GOOD);
    fails(() -> assertThat(broken).isNotPatched(), "no error in a mutate rule");
  }

  @Test
  void seesSkipsExceptionsAndWarnings() {
    String exception =
        """
        {apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: legacy, namespace: shop},
          spec: {exceptions: [{policyName: team, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}}
        """;
    Decision excused = tester(policy("team", "Pod", TEAM) + exception).create(BAD);
    assertThat(excused).skipsRule("r").byException("legacy");
    fails(() -> assertThat(excused).passes(), "gave skip");
    Decision warned =
        tester(
                policy("team", "Pod", TEAM.replace("Enforce", "Audit"))
                    .replace("background: false", "emitWarning: true"))
            .create(BAD);
    assertThat(warned).isAllowed().hasWarningContaining("name a team");
    fails(() -> assertThat(warned).hasNoWarnings(), "name a team");
    fails(() -> assertThat(team.create(GOOD)).hasWarningContaining("team"), "it has none");
  }

  @Test
  void comparesThePatchedResource() {
    Decision decision = tier.create(GOOD);
    assertThat(decision)
        .isPatchedTo(pod("web", "tier: free, team: a"))
        .hasValueAt("/metadata/labels/tier", "free")
        .hasValueAt("/metadata/labels", Map.of("team", "a", "tier", "free"))
        .hasNoValueAt("/status");
    assertThat(tier.create(pod("web", "tier: gold"))).isNotPatched();
    fails(
        () -> assertThat(decision).isPatchedTo(pod("web", "tier: gold, team: a")),
        "/metadata/labels/tier\n    - \"gold\"\n    + \"free\"");
    fails(() -> assertThat(decision).isNotPatched(), "+ \"free\"");
    fails(() -> assertThat(decision).hasValueAt("/status", null), "but it has nothing");
    fails(() -> assertThat(decision).hasNoValueAt("/metadata/labels/tier"), "but it has \"free\"");
    fails(
        () ->
            assertThat(tier.create(pod("web", "tier: '1'"))).hasValueAt("/metadata/labels/tier", 1),
        "but it has \"1\"");
  }

  @Test
  void findsAMutationThatDrifts() {
    assertThat(tier.create(GOOD)).isMutatedIdempotently();
    fails(() -> assertThat(tier.create(SERVICE)).isMutatedIdempotently(), "no rule changed it");
    String append =
        "mutate: {patchesJson6902: '[{op: add, path: /spec/containers/-, value: {name: proxy}}]'}";
    fails(
        () -> assertThat(tester(policy("p", "Pod", append)).create(GOOD)).isMutatedIdempotently(),
        "a second CREATE changes it again",
        "/spec/containers/2");
    String byOperation =
        "mutate: {patchStrategicMerge: {metadata: {labels: {last: '{{ request.operation }}'}}}}";
    fails(
        () ->
            assertThat(tester(policy("p", "Pod", byOperation)).create(GOOD))
                .isMutatedIdempotently(),
        "a second UPDATE changes it again");
  }

  @Test
  void comparesGeneratedResources() {
    PolicyTester quota = tester(policy("quota", "Namespace", QUOTA));
    String expected = resource("ConfigMap", "name: quota, namespace: shop", "data: {pods: '9'}");
    assertThat(quota.create(NAMESPACE)).generates(expected);
    assertThat(quota.create(GOOD)).generatesNothing();
    fails(
        () -> assertThat(quota.create(NAMESPACE)).generates(expected.replace("'9'", "'8'")),
        "/data/pods");
    fails(
        () -> assertThat(quota.create(NAMESPACE)).generates(expected.replace("shop", "other")),
        "Instead:\n  v1 ConfigMap shop/quota");
    fails(() -> assertThat(quota.create(NAMESPACE)).generatesNothing(), "ConfigMap shop/quota");
  }

  @Test
  void comparesTargets() {
    String rule =
        "mutate: {targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: seen}], patchStrategicMerge: {data: {last: '{{ request.object.metadata.name }}'}}}";
    Decision decision =
        tester(policy("p", "Service", rule))
            .withFixtures(fixtures -> fixtures.configMap("shop", "seen", Map.of()))
            .create(SERVICE);
    assertThat(decision)
        .mutatesTargetTo(resource("ConfigMap", "name: seen, namespace: shop", "data: {last: web}"));
    fails(
        () ->
            assertThat(decision)
                .mutatesTargetTo(resource("ConfigMap", "name: seen, namespace: shop", "data: {}")),
        "/data/last");
  }
}
