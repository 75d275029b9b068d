package dev.pratique.kubernetes.internal.policy;

import static dev.pratique.kubernetes.TestPolicies.DENY;
import static dev.pratique.kubernetes.TestPolicies.oneRule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.PolicyEngine;
import dev.pratique.RequestExclusions;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PolicyGateTest {
  private final FakeApiServer server = new FakeApiServer();
  private final PolicyEngine engine = PolicyEngine.create();
  private final PolicyGate gate =
      new PolicyGate(
          engine,
          new Policies(engine, true, "pratique"::equals),
          server.connect().discovery(),
          () -> RequestExclusions.none().withResourceFilters("[ConfigMap,*,*]"));

  @AfterEach
  void stop() {
    server.close();
  }

  private JsonNode apply(String document, String earlier) throws InterruptedException {
    ObjectNode review = Trees.object();
    ObjectNode request = review.putObject("request").put("uid", "u");
    request.set("object", FakeApiServer.yaml(document));
    request.set("oldObject", FakeApiServer.yaml(earlier));
    return gate.review(Trees.bytes(review), Api.patiently()).orElseThrow().path("response");
  }

  private String refusal(String document) throws InterruptedException {
    return apply(document, "null").at("/status/message").asText();
  }

  private String warnings(String document) throws InterruptedException {
    JsonNode response = apply(document, "null");
    assertThat(response.path("allowed").asBoolean()).as(response.toString()).isTrue();
    return response.path("warnings").toString();
  }

  @Test
  void aRuleThatCanMatchNothingInThisClusterIsRefused() throws Exception {
    for (String kind : List.of("Secrett", "v2/Pod", "Pod/foo", "apps/v1/Pod")) {
      assertThat(refusal(oneRule("p", "", "kinds: [" + kind + "]", DENY)))
          .contains("does not serve `" + kind + "`");
    }
    assertThat(refusal(TestPolicies.in("shop", oneRule("p", "", "kinds: [Namespace]", DENY))))
        .contains("cluster-scoped");
  }

  @Test
  void kindsThatMayStillComeOrThatAreFilteredGetAWarning() throws Exception {
    assertThat(warnings(oneRule("p", "", "kinds: [example.com/v1/Widget]", DENY)))
        .contains("does not serve");
    assertThat(warnings(oneRule("p", "", "kinds: [Widget, Secret]", DENY)))
        .contains("does not serve `Widget`");
    assertThat(warnings(oneRule("p", "", "kinds: [ConfigMap]", DENY)))
        .contains("resource filters keep every `ConfigMap`");
    assertThat(warnings(oneRule("p", "", "kinds: [Secret]", DENY)))
        .contains("is deprecated")
        .doesNotContain("Secret");
  }

  @Test
  void aFieldThatTheKindLacksGetsAWarning() throws Exception {
    assertThat(
            warnings(
                oneRule("p", "", "kinds: [Pod]", "validate: {pattern: {spec: {hostPid: false}}}")))
        .contains("hostPid", "hostPID");
  }

  @Test
  void whatOnlyAClusterRefusesIsRefusedInKyvernosWords() throws Exception {
    assertThat(
            refusal(oneRule("p", "", "kinds: [Pod/exec]", DENY).replace("background: false", "")))
        .contains("cannot see the subresource");
    String asksWho = "validate: {pattern: {metadata: {name: '{{request.userInfo.username}}'}}}";
    assertThat(
            refusal(oneRule("p", "", "kinds: [Secret]", asksWho).replace("background: false", "")))
        .contains("is not allowed", "ClusterPolicy/p#/spec/rules/0");
  }

  @Test
  void anEditThatWouldStrandSynchronizedResourcesIsRefused() throws Exception {
    String policy =
        oneRule(
            "p",
            "",
            "kinds: [Namespace]",
            "generate: {apiVersion: v1, kind: Secret, name: first, namespace: shop, synchronize: true, data: {data: {}}}");

    assertThat(apply(policy.replace("[Namespace]", "[Pod]"), policy).path("allowed").asBoolean())
        .isFalse();
    assertThat(
            apply(policy.replace("data: {}", "data: {a: b}"), policy).path("allowed").asBoolean())
        .isTrue();
  }

  @Test
  void aTenantIsToldHowFarItsExceptionReaches() throws Exception {
    String exception =
        """
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {namespace: %s, name: e}
        spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}
        """;

    assertThat(warnings(exception.formatted("shop")))
        .contains("only requests in the namespace shop");
    assertThat(warnings(exception.formatted("pratique"))).doesNotContain("only requests");
  }
}
