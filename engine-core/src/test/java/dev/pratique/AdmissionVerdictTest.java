package dev.pratique;

import static dev.pratique.Reviews.POD;
import static dev.pratique.Reviews.creation;
import static dev.pratique.Reviews.delete;
import static dev.pratique.Reviews.policy;
import static dev.pratique.Reviews.response;
import static dev.pratique.Reviews.review;
import static dev.pratique.Reviews.soon;
import static dev.pratique.Reviews.update;
import static dev.pratique.Reviews.webhook;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.Lookup;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which requests are denied, and in which words. */
class AdmissionVerdictTest {
  private static final String ENFORCE = "validationFailureAction: Enforce";
  private static final String DENY = "name: r, validate: {message: not this one, deny: {}}";
  private static final String BROKEN =
      "name: r, validate: {pattern: {spec: {x: '{{ request.object.nothing.here }}'}}}";
  private static final String NEEDS_TEAM =
      "name: r, validate: {pattern: {metadata: {labels: {team: '?*'}}}}";

  private static JsonNode validate(String policies, byte[] review) throws Exception {
    return response(webhook(policies).validate(review, soon()));
  }

  private static boolean allows(String policies, byte[] review) throws Exception {
    return validate(policies, review).get("allowed").booleanValue();
  }

  @Test
  void aDenialListsEveryEnforcedFailureInKyvernosLayout() throws Exception {
    String policies =
        policy(
                "zeta",
                ENFORCE,
                "name: rule-10, validate: {message: \"two\\nlines\", deny: {}}",
                "name: rule-2, validate: {message: \"A message that's long enough to be folded near column eighty, as Kyverno's library does it.\", pattern: {spec: {x: a}}}",
                "name: passes, validate: {pattern: {kind: Pod}}")
            + policy("alpha", ENFORCE, DENY)
            + policy("audited", "", DENY);

    JsonNode response = validate(policies, creation());

    assertThat(response.get("status").fieldNames())
        .toIterable()
        .containsExactly("status", "message");
    assertThat(response.at("/status/status").asText()).isEqualTo("Failure");
    assertThat(response.at("/status/message").asText())
        .isEqualTo(
            """


        resource Pod/shop/web was blocked due to the following policies\s

        alpha:
          r: not this one
        zeta:
          rule-2: 'validation error: A message that''s long enough to be folded near column
            eighty, as Kyverno''s library does it. rule rule-2 failed at path /spec/x/'
          rule-10: |-
            two
            lines
        """);
    assertThat(response.has("warnings")).isFalse();
  }

  @Test
  void aNamespaceIsNamedWithoutANamespace() throws Exception {
    byte[] review =
        review(
            "kind: {group: '', version: v1, kind: Namespace}, name: shop, object: {apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
    String rule =
        "name: r, match: {resources: {kinds: [Namespace]}}, validate: {message: 'in {{ request.namespace }}', deny: {}}";
    assertThat(validate(policy("p", ENFORCE, rule), review).at("/status/message").asText())
        .contains("resource Namespace//shop was", "r: in shop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ``                                                                                 | ``                                                                         | true
      validationFailureAction: enforce                                                   | ``                                                                         | false
      validationFailureAction: Enforce                                                   | failureAction: Audit                                                       | true
      validationFailureActionOverrides: [{action: Enforce, namespaces: [sh*]}]           | failureAction: Audit                                                       | false
      validationFailureActionOverrides: [{action: Enforce, namespaces: [shop]}]          | failureActionOverrides: [{action: Enforce, namespaces: [bank]}]            | true
      validationFailureAction: Enforce                                                   | failureActionOverrides: [{action: Audit, namespaceSelector: {matchLabels: {env: dev}}}] | true
      ``  | failureActionOverrides: [{action: Enforce, namespaces: [shop], namespaceSelector: {matchLabels: {env: prod}}}] | true
      ``  | failureActionOverrides: [{action: Enforce, namespaces: [shop], namespaceSelector: {matchLabels: {env: dev}}}]  | false
      """)
  void theActionComesFromOverrideThenRuleThenPolicy(String spec, String validate, boolean allowed)
      throws Exception {
    PolicyEngine engine =
        PolicyEngine.builder()
            .namespaces(
                (name, deadline) -> Lookup.found(Fixtures.yaml("metadata: {labels: {env: dev}}")))
            .build();
    AdmissionWebhook webhook =
        webhook(engine, policy("p", spec, "name: r, validate: {deny: {}, " + validate + "}"))
            .build();
    assertThat(webhook.validate(creation(), soon()).allowed()).isEqualTo(allowed);
  }

  @Test
  void eachRuleOfAPolicyHasItsOwnAction() throws Exception {
    String auditFails = "name: a, validate: {failureAction: Audit, deny: {}}";
    assertThat(
            allows(
                policy(
                    "p",
                    "",
                    "name: e, validate: {failureAction: Enforce, pattern: {kind: Pod}}",
                    auditFails),
                creation()))
        .isTrue();
    assertThat(
            allows(
                policy(
                    "p", "", auditFails, "name: e, validate: {failureAction: Enforce, deny: {}}"),
                creation()))
        .isFalse();
  }

  @Test
  void aNamespacedPolicyRunsItsAuditRulesBesideEnforcedOnesAndOnlyInItsNamespace()
      throws Exception {
    String policy =
        policy(
                "p, namespace: shop",
                "",
                "name: e, validate: {failureAction: Enforce, pattern: {kind: Pod}}",
                DENY)
            .replace("ClusterPolicy", "Policy");
    assertThat(webhook(policy).validate(creation(), soon()).followUp().orElseThrow().results())
        .extracting(Object::toString)
        .containsExactly("shop/p/r: fail: not this one");
    assertThat(
            webhook(policy)
                .validate(review("namespace: bank"), soon())
                .decision()
                .orElseThrow()
                .results())
        .isEmpty();
  }

  @Test
  void anErrorDeniesOnlyAnEnforcedRuleThatFailsClosed() throws Exception {
    assertThat(allows(policy("p", ENFORCE, BROKEN), creation())).isFalse();
    assertThat(allows(policy("p", "", BROKEN), creation())).isTrue();
    assertThat(
            allows(
                policy("p", ENFORCE + ", webhookConfiguration: {failurePolicy: Ignore}", BROKEN),
                creation()))
        .isTrue();
    assertThat(
            validate(policy("p", ENFORCE + ", failurePolicy: Ignore", BROKEN), creation())
                .at("/warnings/0")
                .asText())
        .startsWith("policy p.r: ")
        .contains("nothing");
  }

  @Test
  void aNamespaceThatIsNotKnownYetDeniesOnlyForEnforcedRules() throws Exception {
    PolicyEngine engine =
        PolicyEngine.builder().namespaces((name, deadline) -> Lookup.absent()).build();
    String rule =
        "match: {resources: {kinds: [Pod], namespaceSelector: {matchLabels: {a: b}}}}, " + DENY;
    assertThat(
            webhook(engine, policy("p", ENFORCE, rule))
                .build()
                .validate(creation(), soon())
                .allowed())
        .isFalse();
    assertThat(
            webhook(engine, policy("p", "", rule)).build().validate(creation(), soon()).allowed())
        .isTrue();
  }

  @Test
  void auditFailuresWarnOnlyIfAskedToAndNothingIsEnforced() throws Exception {
    String twoLines = "name: r, validate: {message: \"two\\n lines\", deny: {}}";
    assertThat(
            Json.texts(
                validate(policy("p", "emitWarning: true", twoLines), creation()).path("warnings")))
        .containsExactly("policy p.r: two lines");
    assertThat(validate(policy("p", "", twoLines), creation()).has("warnings")).isFalse();
    assertThat(
            validate(
                    policy(
                        "p",
                        "emitWarning: true",
                        twoLines,
                        "name: e, validate: {failureAction: Enforce, pattern: {kind: Pod}}"),
                    creation())
                .has("warnings"))
        .isFalse();
  }

  @Test
  void auditAndGenerateWaitForTheFollowUpOfAnAdmittedRequest() throws Exception {
    String later =
        policy("audit", "", DENY)
            + policy(
                "make",
                "",
                "name: g, generate: {apiVersion: v1, kind: ConfigMap, name: c, namespace: shop, data: {data: {a: b}}}");

    AdmissionWebhook.Answer answer = webhook(later).validate(creation(), soon());

    assertThat(answer.decision().orElseThrow().results()).isEmpty();
    assertThat(answer.followUp().orElseThrow().results())
        .extracting(RuleResult::status)
        .containsExactly(Status.FAIL, Status.PASS);
    assertThat(webhook(later).validate(review("dryRun: true"), soon()).followUp()).isEmpty();
    assertThat(webhook(later).mutate(creation(), soon()).followUp()).isEmpty();
    assertThat(
            webhook(later + policy("denies", ENFORCE, DENY))
                .validate(creation(), soon())
                .followUp())
        .isEmpty();
  }

  @Test
  void anExistingViolationIsAllowedOnUpdate() throws Exception {
    JsonNode compliant =
        Json.with(POD, List.of("metadata", "labels", "team"), TextNode.valueOf("docks"));

    assertThat(
            webhook(policy("p", ENFORCE, NEEDS_TEAM))
                .validate(update(POD), soon())
                .decision()
                .orElseThrow()
                .results())
        .extracting(Object::toString)
        .containsExactly(
            "p/r: skip: skipping the rule evaluation as pre-existing violations are allowed");
    assertThat(allows(policy("p", ENFORCE, NEEDS_TEAM), update(compliant))).isFalse();
    assertThat(
            allows(
                policy(
                    "p",
                    ENFORCE,
                    NEEDS_TEAM.replace(
                        "validate: {", "validate: {allowExistingViolations: false, ")),
                update(POD)))
        .isFalse();
  }

  @Test
  void theOldObjectIsReplayedAsACreationByNobody() throws Exception {
    assertThat(
            allows(
                policy(
                    "p",
                    ENFORCE,
                    "match: {resources: {kinds: [Pod], operations: [UPDATE]}}, " + NEEDS_TEAM),
                update(POD)))
        .isFalse();
    assertThat(
            allows(
                policy(
                    "p",
                    ENFORCE,
                    "match: {resources: {kinds: [Pod]}, subjects: [{kind: User, name: alice}]}, "
                        + NEEDS_TEAM),
                update(POD)))
        .isFalse();
  }

  @Test
  void anOldObjectThatCannotBeEvaluatedExcusesNothing() throws Exception {
    String rule =
        "name: r, validate: {deny: {conditions: [{key: '{{ request.object.spec.containers[0].name }}', operator: Equals, value: app}]}}";
    assertThat(allows(policy("p", ENFORCE, rule), update(Fixtures.pod("{}")))).isFalse();
  }

  @Test
  void onDeleteDenyReadsTheOldObjectAndPatternsGiveNoResult() throws Exception {
    assertThat(
            validate(
                    policy(
                        "p",
                        ENFORCE,
                        "name: r, validate: {message: 'keep {{ request.object.metadata.name }}', deny: {}}"),
                    delete())
                .at("/status/message")
                .asText())
        .contains("r: keep web");
    for (String body :
        List.of(
            "pattern: {spec: {x: a}}",
            "anyPattern: [{spec: {x: a}}]",
            "podSecurity: {level: restricted, version: latest}")) {
      assertThat(
              webhook(policy("p", ENFORCE, "name: r, validate: {" + body + "}"))
                  .validate(delete(), soon())
                  .decision()
                  .orElseThrow()
                  .results())
          .as(body)
          .isEmpty();
    }
    assertThat(
            allows(
                policy(
                    "p",
                    ENFORCE,
                    "name: r, validate: {foreach: [{list: request.oldObject.spec.containers, deny: {}}]}"),
                delete()))
        .isFalse();
  }

  @Test
  void aTerminatingObjectIsCheckedLikeAnyOther() throws Exception {
    JsonNode terminating =
        Json.with(
            POD,
            List.of("metadata", "deletionTimestamp"),
            TextNode.valueOf("2026-01-01T00:00:00Z"));
    String rule = "name: r, validate: {allowExistingViolations: false, deny: {}}";
    assertThat(
            allows(
                policy("p", ENFORCE, rule),
                review(
                    "operation: UPDATE, object: " + terminating + ", oldObject: " + terminating)))
        .isFalse();
  }

  @Test
  void rulesSeeTheWholeRequestAndTheServiceAccount() throws Exception {
    String rule =
        "name: r, validate: {message: '{{ serviceAccountNamespace }}/{{ serviceAccountName }} {{ request.uid }} {{ request.dryRun }} {{ request.clusterRoles[0] }} {{ images.containers.app.tag }}', deny: {}}";
    PolicyEngine engine =
        PolicyEngine.builder()
            .roles((user, deadline) -> Lookup.found(user.withClusterRoles(List.of("edit"))))
            .build();
    byte[] review =
        review("userInfo: {username: 'system:serviceaccount:ci:deployer'}, dryRun: true");
    assertThat(
            response(webhook(engine, policy("p", ENFORCE, rule)).build().validate(review, soon()))
                .at("/status/message")
                .asText())
        .contains("ci/deployer 7f3c true edit 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      Pod/exec         | CONNECT | ``   | pods        | exec                | PodExecOptions
      Pod/eviction     | CREATE  | ``   | pods        | eviction            | Eviction
      Pod              | UPDATE  | ``   | pods        | ephemeralcontainers | Pod
      Deployment/scale | UPDATE  | apps | deployments | scale               | Scale
      Widget/status    | UPDATE  | x.io | widgetry    | status              | Widget
      Widget/scale     | UPDATE  | x.io | widgetry    | scale               | Scale
      """)
  void aSubresourceIsMatchedByItsParentWithTheRequestsNamespace(
      String kind, String operation, String group, String resource, String subresource, String sent)
      throws Exception {
    PolicyEngine engine =
        PolicyEngine.builder()
            .discovery(() -> List.of(ApiResource.namespaced("x.io/v1", "Widget", "widgetry")))
            .build();
    byte[] review =
        review(
            "operation: %s, resource: {group: '%s', version: v1, resource: %s}, subResource: %s, kind: {version: v1, kind: %s}, object: {kind: %5$s}, oldObject: {kind: %5$s}"
                .formatted(operation, group, resource, subresource, sent));
    String rule =
        "name: r, match: {resources: {kinds: ["
            + kind
            + "], namespaces: [shop]}}, validate: {allowExistingViolations: false, deny: {}}";
    assertThat(
            response(webhook(engine, policy("p", ENFORCE, rule)).build().validate(review, soon()))
                .at("/status/message")
                .asText())
        .contains("resource " + sent + "/shop/web was blocked");
  }

  @Test
  void applyRulesOneStopsAtTheFirstRuleThatApplies() throws Exception {
    String skipped =
        "name: skipped, preconditions: [{key: a, operator: Equals, value: b}], validate: {deny: {}}";
    String policy =
        policy(
            "p",
            ENFORCE + ", applyRules: One",
            skipped,
            "name: first, validate: {pattern: {kind: Pod}}",
            DENY);
    assertThat(webhook(policy).validate(creation(), soon()).decision().orElseThrow().results())
        .extracting(RuleResult::status)
        .containsExactly(Status.SKIP, Status.PASS);
  }

  @Test
  void aWebhookServesOneFailurePolicyAndNoBackgroundOnlyPolicy() throws Exception {
    String policies =
        policy("closed", ENFORCE, DENY)
            + policy("open", ENFORCE + ", failurePolicy: Ignore", DENY)
            + policy("scans", ENFORCE + ", admission: false", DENY)
                .replace("background: false", "background: true");
    for (FailurePolicy served : FailurePolicy.values()) {
      assertThat(
              webhook(PolicyEngine.create(), policies)
                  .only(served)
                  .build()
                  .validate(creation(), soon())
                  .decision()
                  .orElseThrow()
                  .results())
          .extracting(result -> result.policy().name())
          .containsExactly(served == FailurePolicy.FAIL ? "closed" : "open");
    }
  }

  @Test
  void aBackgroundScanLeavesOutMutationAndPoliciesThatOptOut() {
    String scanned =
        (policy("scanned", "", DENY)
                + policy("mutates", "", "name: m, mutate: {patchStrategicMerge: {spec: {a: b}}}"))
            .replace("background: false", "background: true");
    Decision decision =
        Fixtures.compile(scanned + policy("admission-only", "", DENY))
            .evaluate(Request.create(POD), EvaluationOptions.backgroundScan());
    assertThat(decision.results())
        .extracting(result -> result.policy().name())
        .containsExactly("scanned");
  }

  @Test
  void aWarningThatQuotesAMillionSpacesIsStillAnswered() throws Exception {
    String text = "a" + " ".repeat(1_000_000) + "b";
    String rule = "name: r, validate: {message: '{{ request.object.spec.x }}', deny: {}}";
    JsonNode pod = Json.with(POD, List.of("spec", "x"), TextNode.valueOf(text));

    assertThat(
            Fixtures.compile(policy("p", "emitWarning: true", rule))
                .evaluate(Request.create(pod))
                .warnings())
        .containsExactly("policy p.r: " + text);
  }

  @Test
  void theBetaVersionOfAPolicyDecidesAlike() throws Exception {
    String policy =
        policy("p", ENFORCE, "match: {any: [{resources: {kinds: [Pod]}}]}, " + NEEDS_TEAM);

    assertThat(validate(policy.replace("kyverno.io/v1", "kyverno.io/v2beta1"), creation()))
        .isEqualTo(validate(policy, creation()));
    assertThat(allows(policy, creation())).isFalse();
  }

  @Test
  void eachItemOfADeletedCollectionIsNamedByItsStoredObject() throws Exception {
    byte[] review = review("operation: DELETE, name: null, object: null, oldObject: " + POD);
    String rule = "match: {resources: {kinds: [Pod], names: [web]}}, " + DENY;

    assertThat(validate(policy("p", ENFORCE, rule), review).at("/status/message").asText())
        .contains("resource Pod/shop/web was blocked");
  }

  @Test
  void anExecHasNoNameOrLabelsToMatch() throws Exception {
    byte[] exec =
        review(
            "operation: CONNECT, subResource: exec, kind: {version: v1, kind: PodExecOptions}, object: {kind: PodExecOptions}");

    assertThat(
            allows(
                policy(
                    "p", ENFORCE, "match: {resources: {kinds: [Pod/exec], names: [web]}}, " + DENY),
                exec))
        .isTrue();
    assertThat(
            allows(policy("p", ENFORCE, "match: {resources: {kinds: [Pod/exec]}}, " + DENY), exec))
        .isFalse();
  }

  @Test
  void anAssertionRunsOnDelete() throws Exception {
    assertThat(
            allows(
                policy("p", ENFORCE, "name: r, validate: {assert: {oldObject: {kind: Secret}}}"),
                delete()))
        .isFalse();
  }

  @Test
  void anExistingViolationExcusesNoOtherOfTheSameRule() throws Exception {
    JsonNode old = Fixtures.pod("{hostPID: true, containers: [{name: old, image: a}]}");

    for (String body :
        List.of(
            "podSecurity: {level: restricted, version: latest}",
            "foreach: [{list: request.object.spec.containers, deny: {}}]")) {
      String policy = policy("p", ENFORCE, "name: r, validate: {" + body + "}");
      assertThat(List.of(allows(policy, creation()), allows(policy, update(old))))
          .as(body)
          .containsExactly(false, false);
    }
  }
}
