package dev.pratique.internal.classic.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.User;
import dev.pratique.spi.Lookup;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTest {
  private static final JsonNode POD =
      Fixtures.yaml(
          """
      apiVersion: v1
      kind: Pod
      metadata: {name: web-1, namespace: shop, labels: {app: web, tier: front}, annotations: {team.example/owner: docks}}
      """);
  private static final JsonNode NAMESPACE =
      Fixtures.yaml(
          "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {env: prod}}}");
  private static final JsonNode DEPLOYMENT =
      Fixtures.yaml(
          "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}}");

  private static PolicySet set(PolicyEngine engine, String clauses) {
    return Fixtures.compile(
        engine,
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}
        spec:
          background: false
          rules:
          - {name: r, validate: {message: matched, deny: {}}, %s}
        """
            .formatted(clauses));
  }

  private static boolean matches(String clauses, Request request) {
    PolicySet policies = set(PolicyEngine.create(), clauses);
    List<RuleResult> results = policies.evaluate(request).results();
    assertThat(results).allMatch(result -> result.status() == Status.FAIL);
    assertThat(policies.evaluate(request, EvaluationOptions.defaults().withExplanation()).results())
        .as("the results with an explanation, which goes round the index")
        .hasSameSizeAs(results);
    return !results.isEmpty();
  }

  private static boolean kindMatches(String kind, Request request) {
    return matches("match: {resources: {kinds: ['" + kind + "']}}", request);
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment,true",
    "deployment,false",
    "Deploy*,true",
    "*,true",
    "*/*,true",
    "v1/Deployment,true",
    "v2/Deployment,false",
    "*/Deployment,true",
    "apps/v1/Deployment,true",
    "apps/*/Deployment,true",
    "batch/v1/Deployment,false",
    "apps/v1/*,true",
    "apps/Deployment,false",
    "Deployment/scale,false"
  })
  void kinds(String kind, boolean expected) {
    assertThat(kindMatches(kind, Request.create(DEPLOYMENT))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Deployment/scale,true",
    "Deployment.scale,true",
    "apps/v1/Deployment/scale,true",
    "v1/Deployment/scale,true",
    "*/scale,true",
    "Deployment/*,true",
    "*/*,true",
    "Deployment,false",
    "*,false",
    "Scale,false",
    "Deployment/status,false"
  })
  void subresourcesAreComparedWithTheParentKind(String kind, boolean expected) {
    Request scale =
        Request.create("{apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}}")
            .withSubresource("apps/v1", "Deployment", "scale");
    assertThat(kindMatches(kind, scale)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          any | {kinds: [Pod], operations: [CREATE]} | {kinds: [Service]}                     | true
          any | {kinds: [Pod], operations: [UPDATE]} | {kinds: [Job], operations: [CREATE]}   | false
          any | {kinds: [Pod], names: [other]}       | {kinds: [Service]}                     | false
          any | {kinds: [Pod/status]}                | {kinds: [Service]}                     | false
          all | {kinds: [Pod]}                       | {kinds: [Service]}                     | false
          all | {kinds: [Pod]}                       | {kinds: [Pod], operations: [CREATE]}   | true
          """)
  void aKindInOneFilterDoesNotSettleTheOthers(
      String block, String first, String second, boolean expected) {
    String match = "match: {%s: [{resources: %s}, {resources: %s}]}";
    assertThat(matches(match.formatted(block, first, second), Request.create(POD)))
        .isEqualTo(expected);
  }

  @Test
  void podAlsoMatchesEphemeralContainersButNoOtherSubresource() {
    assertThat(
            kindMatches(
                "Pod", Request.create(POD).withSubresource("v1", "Pod", "ephemeralcontainers")))
        .isTrue();
    assertThat(kindMatches("Pod", Request.create(POD).withSubresource("v1", "Pod", "status")))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      names: [db, 'web-?']                                                    | true
      names: [web]                                                            | false
      name: web-*                                                             | true
      namespaces: [sh*]                                                       | true
      namespaces: [bank]                                                      | false
      operations: [CREATE]                                                    | true
      operations: [UPDATE, DELETE]                                            | false
      annotations: {'*/owner': d*}                                            | true
      annotations: {team.example/owner: yard}                                 | false
      selector: {matchLabels: {app: web, 't*': '?*'}}                         | true
      selector: {matchLabels: {app: web, zone: '*'}}                          | false
      selector: {matchExpressions: [{key: app, operator: In, values: [web]}]} | true
      selector: {matchExpressions: [{key: x, operator: NotIn, values: [a]}]}  | true
      selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}      | false
      namespaceSelector: {matchLabels: {env: prod}}                           | true
      namespaceSelector: {matchExpressions: [{key: x, operator: Exists}]}     | false
      """)
  void eachClauseSelectsInMatchAndRulesOutInExclude(String clause, boolean holds) {
    Request request = Request.create(POD).withNamespaceLabels(Map.of("env", "prod"));
    assertThat(matches("match: {any: [{resources: {kinds: [Pod], " + clause + "}}]}", request))
        .isEqualTo(holds);
    assertThat(
            matches(
                "match: {resources: {kinds: [Pod]}}, exclude: {any: [{resources: {"
                    + clause
                    + "}}]}",
                request))
        .isEqualTo(!holds);
  }

  @Test
  void anyNeedsOneFilterAndAllNeedsEach() {
    String filters = "[{resources: {kinds: [Pod]}}, {resources: {kinds: [Pod], names: [db]}}]";
    Request request = Request.create(POD);
    assertThat(matches("match: {any: " + filters + "}", request)).isTrue();
    assertThat(matches("match: {all: " + filters + "}", request)).isFalse();
    assertThat(
            matches("match: {resources: {kinds: [Pod]}}, exclude: {all: " + filters + "}", request))
        .isTrue();
  }

  @Test
  void anEmptyExcludeExcludesNothing() {
    assertThat(
            matches(
                "match: {resources: {kinds: [Pod]}}, exclude: {any: [{resources: {names: []}}]}",
                Request.create(POD)))
        .isTrue();
    assertThat(
            matches(
                "match: {resources: {kinds: [Pod]}}, exclude: {resources: {}}",
                Request.create(POD)))
        .isTrue();
  }

  @Test
  void aMissingNameFallsBackToGenerateName() {
    assertThat(
            matches(
                "match: {resources: {kinds: [Pod], names: [job-*]}}",
                Request.create("{apiVersion: v1, kind: Pod, metadata: {generateName: job-}}")))
        .isTrue();
  }

  @Test
  void aDeletionMatchesOnTheStoredObject() {
    assertThat(
            matches(
                "match: {resources: {kinds: [Pod], selector: {matchLabels: {app: web}}}}",
                Request.delete(POD)))
        .isTrue();
  }

  @Test
  void aNamespaceIsInItselfButNoSelectorFindsIt() {
    assertThat(
            matches(
                "match: {resources: {kinds: [Namespace], namespaces: [shop]}}",
                Request.create(NAMESPACE)))
        .isTrue();
    assertThat(
            matches(
                "match: {resources: {kinds: [Namespace], namespaceSelector: {matchLabels: {env: prod}}}}",
                Request.create(NAMESPACE)))
        .isFalse();
  }

  @Test
  void otherClusterScopedKindsHaveNoNamespaceLabels() {
    assertThat(
            matches(
                "match: {resources: {kinds: [Node], namespaceSelector: {matchExpressions: [{key: env, operator: DoesNotExist}]}}}",
                Request.create("{apiVersion: v1, kind: Node, metadata: {name: a}}")))
        .isTrue();
  }

  @Test
  void namespaceLabelsThatCannotBeHadAreAnError() {
    String clauses =
        "match: {resources: {kinds: [Pod], namespaceSelector: {matchLabels: {env: prod}}}}";
    Function<PolicyEngine.Builder, RuleResult> result =
        builder -> set(builder.build(), clauses).evaluate(Request.create(POD)).results().get(0);

    assertThat(
            result
                .apply(
                    PolicyEngine.builder().namespaces((name, deadline) -> Lookup.found(NAMESPACE)))
                .status())
        .isEqualTo(Status.FAIL);
    assertThat(result.apply(PolicyEngine.builder().namespaces((name, deadline) -> Lookup.absent())))
        .hasToString(
            "p/r: error: the rule needs the labels of namespace shop, which was not found");
    assertThat(result.apply(PolicyEngine.builder()))
        .hasToString(
            "p/r: error: the rule needs Namespaces, but the engine was given no `namespaces` source");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      subjects: [{kind: ServiceAccount, namespace: ci, name: dep*}]  | true
      subjects: [{kind: ServiceAccount, namespace: shop, name: '*'}] | false
      subjects: [{kind: Group, name: 'system:serviceaccounts:*'}]    | true
      subjects: [{kind: User, name: alice}]                          | false
      roles: ['shop:editor']                                         | true
      roles: ['shop:*']                                              | false
      clusterRoles: [admin, view]                                    | true
      clusterRoles: [view], roles: ['shop:owner']                    | false
      """)
  void usersRolesAndClusterRoles(String clause, boolean holds) {
    Request anonymous = Request.create(POD);
    Request request =
        anonymous.withUser(
            User.serviceAccount("ci", "deployer")
                .withRoles(List.of("shop:editor"))
                .withClusterRoles(List.of("view")));
    String match = "match: {any: [{resources: {kinds: [Pod]}, " + clause + "}]}";
    String exclude = "match: {resources: {kinds: [Pod]}}, exclude: {any: [{" + clause + "}]}";

    assertThat(matches(match, request)).isEqualTo(holds);
    assertThat(matches(exclude, request)).isEqualTo(!holds);
    assertThat(matches(match, anonymous)).as("match ignores users when there is none").isTrue();
    assertThat(matches(exclude, anonymous))
        .as("exclude does not fire when there is no user")
        .isTrue();
  }

  @Test
  void rolesAreLookedUpOnlyWhenARuleNeedsThem() {
    AtomicInteger lookups = new AtomicInteger();
    PolicyEngine engine =
        PolicyEngine.builder()
            .roles(
                (user, deadline) -> {
                  lookups.incrementAndGet();
                  return Lookup.found(user.withClusterRoles(List.of("admin")));
                })
            .build();
    Request request = Request.create(POD).withUser(User.named("alice"));

    assertThat(set(engine, "match: {resources: {kinds: [Pod]}}").evaluate(request).results())
        .hasSize(1);
    assertThat(lookups).hasValue(0);
    assertThat(
            set(engine, "match: {resources: {kinds: [Pod]}}, exclude: {clusterRoles: [admin]}")
                .evaluate(request)
                .results())
        .isEmpty();
    assertThat(lookups).hasValue(1);
  }

  @Test
  void triggersSayWhatAWebhookHasToSend() {
    Rule rule =
        set(
                PolicyEngine.create(),
                "match: {any: [{resources: {kinds: [apps/v1/Deployment/scale], operations: [UPDATE]}}, {resources: {kinds: [Secret]}}]},"
                    + " exclude: {any: [{resources: {kinds: [Secret], operations: [DELETE]}}, {resources: {operations: [CREATE], names: [x]}}]}")
            .policies()
            .get(0)
            .rules()
            .get(0);

    assertThat(rule.triggers())
        .extracting(
            Rule.Trigger::group,
            Rule.Trigger::kind,
            Rule.Trigger::subresource,
            Rule.Trigger::operations,
            Rule.Trigger::excludedOperations)
        .containsExactly(
            tuple("apps", "Deployment", "scale", Set.of(Operation.UPDATE), Set.of()),
            tuple("*", "Secret", "", Set.of(), Set.of(Operation.DELETE)));
  }

  @Test
  void anInvalidSelectorIsADiagnostic() {
    assertThat(
            Fixtures.diagnostics(
                Fixtures.policy(
                    "Pod",
                    """
        exclude:
          resources:
            selector:
              matchExpressions:
              - {key: app, operator: In}
        validate: {deny: {}}
        """)))
        .extracting(Object::toString)
        .contains(
            "policy.yaml:13:13 error[invalid-value] `In` needs `values` (help: use `In` or `NotIn` with `values`, or `Exists` or `DoesNotExist` without)");
  }
}
