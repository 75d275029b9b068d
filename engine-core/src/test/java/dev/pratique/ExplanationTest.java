package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.EvaluationListener;
import dev.pratique.spi.Lookup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExplanationTest {
  private static final EvaluationOptions EXPLAIN = EvaluationOptions.defaults().withExplanation();

  private static String explain(PolicyEngine engine, String policies, Object resource) {
    return Fixtures.compile(engine, policies)
        .evaluate(Request.create(resource), EXPLAIN)
        .explanation()
        .orElseThrow()
        .toString();
  }

  private static String explain(String policies) {
    return explain(PolicyEngine.create(), policies, Reviews.POD);
  }

  @Test
  void saysWhichClauseKeptARuleFromMatching() {
    assertThat(explain(Fixtures.policy("Service", "validate: {deny: {}}")))
        .isEqualTo(
            """
        p/r (policy.yaml:7:5)
          match      match/any/0/resources/kinds: "v1/Pod" is not among ["Service"]
          result     does not apply
        """);
    assertThat(
            explain(
                Fixtures.policy(
                    "Pod", "exclude: {resources: {namespaces: [sh*]}}\nvalidate: {deny: {}}")))
        .contains("exclude/resources/namespaces: \"shop\" is among [\"sh*\"]");
  }

  @Test
  void saysWhatVariablesBecameAndWhichPreconditionDecided() {
    assertThat(
            explain(
                Fixtures.policy(
                    "Pod",
                    """
        context: [{name: first, variable: {jmesPath: 'request.object.spec.containers[0].name'}}]
        preconditions: {all: [{key: '{{ first }}', operator: Equals, value: sidecar}]}
        validate: {deny: {}}
        """)))
        .containsPattern("variable .*first.*\"app\"")
        .containsPattern("condition .*\"app\".*Equals.*\"sidecar\"")
        .contains("skip: \"preconditions not met\"");
  }

  @Test
  void saysWhichRuleMadeWhichPatchOperation() {
    assertThat(
            explain(Fixtures.policy("Pod", "mutate: {patchStrategicMerge: {spec: {hostname: h}}}")))
        .contains("patch      add /spec/hostname: \"h\"");
  }

  @Test
  void saysWhichExceptionApplied() {
    String exception =
        """
        ---
        apiVersion: kyverno.io/v2
        kind: PolicyException
        metadata: {name: web-only, namespace: shop}
        spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod], names: [web]}}]}}
        """;
    assertThat(explain(Fixtures.policy("Pod", "validate: {deny: {}}") + exception))
        .containsPattern("exception .*web-only lifts the rule");
  }

  @Test
  void leavesOutWhateverMayComeFromASecret() {
    JsonNode secret =
        Fixtures.yaml(
            "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {key: aHVudGVyMg==}}");
    String leaks =
        "validate: {message: '{{ to_upper(base64_decode(%s.data.key)) }}', deny: {conditions: [{key: '{{ %1$s.data.key }}', operator: NotEquals, value: x}]}}";
    PolicyEngine engine =
        PolicyEngine.builder().apiCalls((call, deadline) -> Lookup.found(secret)).build();

    String given =
        explain(engine, Fixtures.policy("Secret", leaks.formatted("request.object")), secret);
    String read =
        explain(
            engine,
            Fixtures.policy(
                "Pod",
                "context: [{name: s, apiCall: {urlPath: /api/v1/namespaces/shop/secrets/s}}]\n"
                    + leaks.formatted("s")),
            Reviews.POD);

    assertThat(List.of(given, read))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("fail: <hidden>")
                    .doesNotContain("aHVudGVyMg", "HUNTER2"));
  }

  @Test
  void listsEveryViolationOnRequestAndKeepsTheMessage() {
    PolicySet set =
        Fixtures.compile(
            Fixtures.policy("Pod", "validate: {pattern: {spec: {containers: [{image: '*:*'}]}}}"));
    Request request =
        Request.create(Fixtures.pod("containers: [{image: a}, {image: 'b:1'}, {image: c}]"));

    RuleResult first = set.evaluate(request).results().get(0);
    RuleResult all =
        set.evaluate(request, EvaluationOptions.defaults().withAllViolations()).results().get(0);

    assertThat(first.violations()).hasSize(1);
    assertThat(all.violations())
        .extracting(Violation::path)
        .containsExactly("/spec/containers/0/image", "/spec/containers/2/image");
    assertThat(all.message()).isEqualTo(first.message());
  }

  @Test
  void aListenerGetsResultsAndCannotBreakTheDecision() {
    List<String> events = new ArrayList<>();
    EvaluationListener listener =
        new EvaluationListener() {
          @Override
          public void onStep(Explanation.Step step) {
            events.add("step");
          }

          @Override
          public void onResult(RuleResult result, Duration took) {
            events.add(result.status().name());
            throw new IllegalStateException("a faulty listener");
          }

          @Override
          public void onDecision(Decision decision, Duration took) {
            events.add("decided");
            throw new NoClassDefFoundError("a metrics library");
          }
        };

    Decision decision =
        Fixtures.compile(
                PolicyEngine.builder().listener(listener).build(),
                Fixtures.policy("Pod", "validate: {deny: {}}"))
            .evaluate(Request.create(Reviews.POD));

    assertThat(events).containsExactly("FAIL", "decided");
    assertThat(decision.explanation()).isEmpty();
  }

  @Test
  void theIndexFindsTheSameRulesAsLookingAtAll() {
    Random random = new Random(7);
    Function<List<String>, String> any = choices -> choices.get(random.nextInt(choices.size()));
    Supplier<String> filter =
        () ->
            "{resources: {kinds: [%s]%s%s}}"
                .formatted(
                    any.apply(
                        List.of(
                            "Pod", "'*'", "Secret, Namespace", "'Se*'", "v1/Pod", "Pod/status")),
                    any.apply(
                        List.of(
                            "",
                            ", namespaces: [a]",
                            ", namespaces: [a, b]",
                            ", namespaces: ['b*']")),
                    any.apply(
                        List.of("", ", operations: [CREATE]", ", operations: [UPDATE, DELETE]")));
    PolicySet set =
        Fixtures.compile(
            IntStream.range(0, 300)
                .mapToObj(
                    i ->
                        Reviews.policy(
                            "p" + i,
                            "",
                            "name: r, match: {%s: [%s, %s]}, validate: {deny: {}}"
                                .formatted(
                                    any.apply(List.of("any", "all")), filter.get(), filter.get())))
                .collect(Collectors.joining()));

    for (int i = 0; i < 200; i++) {
      JsonNode resource =
          Fixtures.yaml(
              "{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: %2$s}}"
                  .formatted(
                      any.apply(List.of("Pod", "Secret", "Service", "Namespace")),
                      any.apply(List.of("a", "b", "c"))));
      Request request =
          List.of(
                  Request.create(resource),
                  Request.update(resource, resource),
                  Request.delete(resource))
              .get(i % 3);
      assertThat(set.evaluate(request).results())
          .isNotEmpty()
          .extracting(RuleResult::rule)
          .isEqualTo(
              set.evaluate(request, EXPLAIN).results().stream().map(RuleResult::rule).toList());
    }
  }

  @Test
  void whatAMutationTookFromASecretStaysHiddenInPathsAndLaterRules() {
    JsonNode secret = Fixtures.yaml("{apiVersion: v1, kind: Secret, data: {key: hunter2}}");
    PolicyEngine engine =
        PolicyEngine.builder().apiCalls((call, deadline) -> Lookup.found(secret)).build();
    String policies =
        Reviews.policy(
                "copies",
                "",
                "name: r, context: [{name: s, apiCall: {urlPath: /api/v1/namespaces/shop/secrets/s}}], mutate: {patchStrategicMerge: {metadata: {labels: {a: '{{ s.data.key }}'}}, spec: {'{{ s.data.key }}': x}}}")
            + Reviews.policy(
                "reads",
                "",
                "name: r, match: {resources: {kinds: [Pod], selector: {matchLabels: {a: '*'}}}}, validate: {pattern: {metadata: {labels: {a: other}}}}");

    assertThat(explain(engine, policies, Reviews.POD))
        .contains("add <hidden>: <hidden>", "fail: <hidden>")
        .doesNotContain("hunter2");
  }

  @Test
  void aValueTooDeepToPrintIsCutShort() {
    JsonNode deep = Json.object();
    for (int i = 0; i < 5_000; i++) {
      deep = Json.array().add(deep);
    }
    String rule =
        "validate: {deny: {conditions: [{key: '{{ request.object.spec.deep }}', operator: Equals, value: x}]}}";

    assertThat(
            explain(
                PolicyEngine.create(),
                Fixtures.policy("Pod", rule),
                Json.with(Reviews.POD, List.of("spec", "deep"), deep)))
        .contains("[[[...");
  }

  @Test
  void saysThatEditsWereDroppedAndThatLaterRulesDoNotRun() {
    String edits = "name: a, mutate: {patchStrategicMerge: {spec: {a: b}}}";
    String breaks = "name: b, mutate: {patchStrategicMerge: {spec: {a: '{{ request.no.such }}'}}}";

    assertThat(explain(Reviews.policy("p", "failurePolicy: Ignore", edits, breaks)))
        .contains("the edits of the policy's earlier rules are dropped");
    assertThat(explain(Reviews.policy("p", "applyRules: One", edits, breaks)))
        .contains("`applyRules` is One, so later rules do not run");
  }

  @Test
  void saysWhenAnAnchorFindsNoField() {
    Decision decision =
        Fixtures.compile(
                Fixtures.policy(
                    "Pod",
                    "validate: {pattern: {spec: {containers: [{=(securityContex): {privileged: false}, X(tty): x}]}}}"))
            .evaluate(
                Request.create(
                    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{securityContext: {}}]}}"),
                EvaluationOptions.defaults().withExplanation());
    assertThat(decision.explanation().orElseThrow().steps())
        .filteredOn(step -> step.kind() == Explanation.Kind.CONDITION)
        .extracting(Explanation.Step::text)
        .containsExactly(
            "an anchor found no field at /spec/containers/0/securityContex, so it checks nothing;"
                + " there is a field \"securityContext\"");
  }
}
