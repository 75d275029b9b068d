package dev.pratique;

import static dev.pratique.Reviews.POD;
import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.review;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.webhook;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine does not know never becomes a pass, or a rule that does not apply. */
class FailClosedTest {
  private static final String ENFORCE = "validationFailureAction: Enforce";

  private static List<RuleResult> results(String rule, byte[] review) throws Exception {
    return webhook(policy("p", ENFORCE, "name: r, " + rule))
        .validate(review, soon())
        .decision()
        .orElseThrow()
        .results();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "match: {resources: {kinds: [Pod]}, clusterRoles: [edit]}, validate: {deny: {}}",
        "validate: {deny: {conditions: [{key: edit, operator: AnyIn, value: '{{ request.roles || `[]` }}'}]}}"
      })
  void theRolesBehindAnAdmissionRequestNeedASource(String rule) throws Exception {
    assertThat(results(rule, creation()))
        .extracting(Object::toString)
        .containsExactly(
            "p/r: error: the rule needs the user's roles, but the engine was given no `roles` source");
  }

  @Test
  void whatNamesNoRoleNeedsNoSourceForThem() throws Exception {
    String whole =
        "name: r, validate: {message: '{{ contains(keys(request), `\"uid\"`) && `\"seen\"` }}', deny: {}}";
    AdmissionWebhook excludesAdmins =
        webhook(PolicyEngine.create(), policy("p", ENFORCE, whole))
            .excludeClusterRoles(List.of("admin"))
            .build();

    assertThat(excludesAdmins.validate(creation(), soon()).decision().orElseThrow().results())
        .extracting(Object::toString)
        .containsExactly("p/r: fail: seen");
  }

  @Test
  void aUserThatTheCallerMadeHasTheRolesItWasGiven() {
    PolicySet set =
        Fixtures.compile(
            policy("p", "", "name: r, exclude: {clusterRoles: [admin]}, validate: {deny: {}}"));

    assertThat(set.evaluate(Request.create(POD).withUser(User.named("alice"))).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.FAIL);
  }

  @ParameterizedTest
  @CsvSource({
    "Widget/scale,widgets,FAIL",
    "*/scale,widgetry,FAIL",
    "Widget/scale,widgetry,ERROR",
    "Deployment/scale,widgets,",
    "Widget,widgets,"
  })
  void aSubresourceOfAKindThatDiscoveryLacks(String kind, String plural, Status expected)
      throws Exception {
    byte[] scale =
        review(
            "resource: {group: x.io, version: v1, resource: "
                + plural
                + "}, subResource: scale, kind: {group: autoscaling, version: v1, kind: Scale}");

    assertThat(
            results("match: {resources: {kinds: ['" + kind + "']}}, validate: {deny: {}}", scale))
        .extracting(RuleResult::status)
        .isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @Test
  void aDefaultDoesNotCoverACallThatRanIntoTheDeadline() {
    PolicyEngine engine =
        PolicyEngine.builder()
            .apiCalls(
                (call, deadline) -> {
                  while (!deadline.isExpired()) {
                    LockSupport.parkNanos(deadline.remaining().toNanos());
                  }
                  return Lookup.failed("no reply");
                })
            .build();
    String rule =
        "name: r, context: [{name: x, apiCall: {urlPath: /api/v1/pods, default: Pod}}], validate: {pattern: {kind: '{{ x }}'}}";

    assertThat(
            Fixtures.compile(engine, policy("p", "", rule))
                .evaluate(
                    Request.create(POD),
                    EvaluationOptions.defaults()
                        .withDeadline(Deadline.after(Duration.ofMillis(300))))
                .results())
        .singleElement()
        .satisfies(
            result ->
                assertThat(result.toString()).contains("error: ").endsWith("(limit: timeout)"));
  }

  @Test
  void aValueThatIsRefusedInAPathDoesNotEmptyAList() {
    String rule =
        "context: [{name: x, apiCall: {urlPath: '/api/v1/nodes/{{ request.object.spec.nodeName }}'}}]\nvalidate: {foreach: [{list: x.spec.taints, deny: {}}]}";

    assertThat(Fixtures.result(rule, Fixtures.pod("nodeName: a/b")).toString())
        .contains("error: ", "cannot add segments");
  }

  @Test
  void anOldObjectThatReachesALimitLeavesTheFailureStanding() {
    PolicyEngine engine = PolicyEngine.builder().limits(Limits.defaults().withSteps(500)).build();
    JsonNode old = Fixtures.pod("containers: [" + "{name: a}, ".repeat(2_000) + "]");
    String policy =
        policy(
            "p",
            ENFORCE + ", failurePolicy: Ignore",
            "name: r, validate: {pattern: {spec: {containers: [{name: a}]}}}");

    assertThat(Fixtures.compile(engine, policy).evaluate(Request.update(old, POD)).results())
        .extracting(RuleResult::status)
        .containsExactly(Status.FAIL);
  }

  @Test
  void aListOfResourcesIsNoResource() {
    JsonNode list = Fixtures.yaml("{apiVersion: v1, kind: PodList, items: [" + POD + "]}");

    assertThatThrownBy(() -> Request.create(list))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("`PodList` is a list of resources");
  }

  @Test
  void anOverrideWithoutAnActionDoesNotMeanAudit() throws Exception {
    assertThat(
            results(
                "validate: {failureActionOverrides: [{namespaces: [shop]}], deny: {}}", creation()))
        .extracting(RuleResult::denies)
        .containsExactly(true);
  }

  @Test
  void anOutageThatADefaultCoveredOnceDoesNotEmptyAList() {
    PolicyEngine engine =
        PolicyEngine.builder().apiCalls((call, deadline) -> Lookup.failed("down")).build();
    String rule =
        """
      context:
      - {name: pods, apiCall: {urlPath: /api/v1/pods}}
      - {name: kind, variable: {jmesPath: pods.kind, default: PodList}}
      preconditions: [{key: '{{ kind }}', operator: Equals, value: PodList}]
      validate: {foreach: [{list: pods.items, deny: {}}]}
      """;

    assertThat(
            Fixtures.compile(engine, Fixtures.policy("Pod", rule))
                .evaluate(Request.create(POD))
                .results())
        .extracting(RuleResult::status)
        .containsExactly(Status.ERROR);
  }

  @Test
  void anInterruptEndsTheEvaluationAndIsKept() {
    PolicySet policies =
        Fixtures.compile(Fixtures.policy("Pod", "validate: {pattern: {kind: Pod}}"));
    Request request = Request.create(Fixtures.pod("{}"));
    Thread.currentThread().interrupt();
    Decision decision = policies.evaluate(request);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(decision.results())
        .singleElement()
        .satisfies(result -> assertThat(result.status()).isEqualTo(Status.ERROR))
        .satisfies(result -> assertThat(result.message()).contains("interrupted"));
  }
}
