package dev.pratique.internal.classic.context;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContextEntriesTest {
  private static final JsonNode POD =
      Fixtures.yaml(
          """
          apiVersion: v1
          kind: Pod
          metadata: {name: web, namespace: shop}
          v: {up: .., path: a/b, odd: 'a b?c&d', empty: '', api: apps/v1, line: "a\\nb"}
          """);
  private static final InMemoryCluster CLUSTER =
      InMemoryCluster.of(
          Manifests.text(
              """
          {apiVersion: v1, kind: ConfigMap, metadata: {name: web, namespace: shop}, data: {a: b, t: '{{request.operation}}', loop: '{{x.data.loop}} {{x.data.loop}}'}}
          """));

  private final List<CallHandler.Call> calls = new ArrayList<>();
  private final CallHandler echo =
      (call, deadline) -> {
        calls.add(call);
        return call.url().contains("missing")
            ? Lookup.absent()
            : Lookup.found(Json.object().put("url", call.url()).put("count", calls.size()));
      };
  private PolicyEngine.Builder engine =
      PolicyEngine.builder().sources(CLUSTER).apiCalls(echo).serviceCalls(echo);
  private EvaluationOptions options = EvaluationOptions.defaults();
  private UnaryOperator<String> document = policy -> policy;

  private PolicySet compile(String entries, String text) {
    String rule =
        "context: [%s]\npreconditions: {all: [{key: \"=%s\", operator: NotEquals, value: x}]}\nvalidate: {message: \"=%s\", deny: {}}";
    return Fixtures.compile(
        engine.build(),
        document.apply(Fixtures.policy("Pod", rule.formatted(entries, text, text))));
  }

  private String read(PolicySet policies) {
    return policies.evaluate(Request.create(POD), options).results().get(0).message();
  }

  private String read(String entries, String text) {
    return read(compile(entries, text));
  }

  private String path(String urlPath) {
    return read(
        "{name: x, apiCall: {urlPath: '"
            + urlPath.replace("{{", "{{request.object.v.")
            + "', default: none}}",
        "{{x.url}}");
  }

  private String service(String url) {
    return read("{name: x, apiCall: {service: {url: '" + url + "'}}}", "{{x.url}}");
  }

  @Test
  void variablesSeeEarlierEntriesAndShadowThem() {
    assertThat(
            read(
                "{name: x, variable: {value: {k: '{{request.name}}'}}}, {name: old, variable: {jmesPath: x.k}}, {name: x, variable: {value: [1, 2], jmesPath: '[1]'}}",
                "{{x}} {{old}}"))
        .isEqualTo("=2 web");
  }

  @Test
  void aDefaultCoversAFailedOrEmptySearch() {
    assertThat(read("{name: x, variable: {jmesPath: request.zz, default: d}}", "{{x}}"))
        .isEqualTo("=d");
    assertThat(read("{name: x, variable: {jmesPath: abs(request), default: d}}", "{{x}}"))
        .isEqualTo("=d");
    assertThat(read("{name: x, variable: {jmesPath: 'zz | a'}}", "{{x}}"))
        .endsWith("variable x since it evaluated to nil");
  }

  @Test
  void aBrokenEntryHarmsOnlyExpressionsThatNameIt() {
    String broken = "{name: x, variable: {jmesPath: request.zz}}";
    assertThat(read(broken, "fine")).isEqualTo("=fine");
    for (String text : List.of("{{x}}", "{{x[]}}", "{{request.name || x}}")) {
      assertThat(read(broken, text))
          .endsWith(
              "failed to apply jmespath request.zz to variable <nil>: JMESPath query failed: Unknown key \"zz\" in path");
    }
  }

  @Test
  void onlyAuthoredTextIsScannedAgain() {
    String fixed = "{name: x, configMap: {name: web, namespace: shop}}";
    assertThat(read(fixed, "{{x.data.t}} {{x.metadata.name}}")).isEqualTo("=CREATE web");
    assertThat(read(fixed, "{{- x.data.t}}")).isEqualTo("={{request.operation}}");
    assertThat(read(fixed, "{{x.data.loop}}")).contains("(limit: depth)");
    assertThat(read("{name: x, variable: {value: '\\{{request.name}}'}}", "{{x}}"))
        .isEqualTo("=web");
    assertThat(
            read(
                "{name: x, configMap: {name: web, namespace: '{{request.namespace}}'}}",
                "{{x.data.t}}"))
        .isEqualTo("={{request.operation}}");
  }

  @Test
  void whatIsMissingIsNamed() {
    assertThat(read("{name: x, configMap: {name: web, namespace: default}}", "{{x.data.a}}"))
        .endsWith("failed to get configmap default/web : configmaps \"web\" not found");
    engine = PolicyEngine.builder();
    assertThat(path("/api/v1/pods")).contains("no `apiCalls` source");
  }

  @Test
  void outsideValuesReplaceSourcesButNotVariables() {
    options =
        options.withVariables(
            (rule, request) ->
                Map.of("x.k", TextNode.valueOf("given"), "z", TextNode.valueOf("given")));
    assertThat(
            read(
                "{name: x, apiCall: {urlPath: /api/v1/pods}}, {name: z, variable: {value: own}}",
                "{{x.k}} {{z}}"))
        .isEqualTo("=given own");
    assertThat(calls).isEmpty();
  }

  @Test
  void aCallIsMadeOnceWithItsDataAndHeaders() {
    assertThat(
            read(
                "{name: x, apiCall: {method: POST, jmesPath: count, data: [{key: pod, value: '{{request.name}}'}], service: {url: 'https://a.test/b', caBundle: pem, headers: [{key: X-In, value: '{{request.namespace}}'}]}}}",
                "{{x}}{{x}}"))
        .isEqualTo("=11");
    CallHandler.Call call = calls.get(0);
    assertThat(call.method()).isEqualTo("POST");
    assertThat(call.body().orElseThrow()).hasToString("{\"pod\":\"web\"}");
    assertThat(call.headers()).isEqualTo(Map.of("X-In", "shop"));
    assertThat(call.caBundle()).contains("pem");
  }

  @Test
  void theDefaultOfACallSkipsItsJmesPath() {
    assertThat(
            read(
                "{name: x, apiCall: {urlPath: /api/v1/missing, jmesPath: a, default: {a: 1}}}",
                "{{x}}"))
        .isEqualTo("={\"a\":1}");
  }

  @Test
  void aValueCannotSteerACall() {
    assertThat(path("/apis/{{api}}/things/{{odd}}?q={{odd}} x"))
        .isEqualTo("=/apis/apps/v1/things/a%20b%3Fc%26d?q=a%20b%3Fc%26d%20x");
    assertThat(service("https://a.{{request.namespace}}.svc/{{request.object.v.path}}"))
        .isEqualTo("=https://a.shop.svc/a%2Fb");
    calls.clear();
    assertThat(
            List.of(
                path("/api/v1/pods/{{up}}"),
                path("/api/v1/pods/{{path}}"),
                path("/api/v1/pods/{{empty}}"),
                path("{{path}}"),
                service("https://{{request.name}}/"),
                service("https://a.test{{request.name}}"),
                service("https://a.test:{{request.name}}")))
        .allMatch(message -> message.contains("a value that does not come from the policy cannot"));
    assertThat(
            read(
                "{name: x, apiCall: {service: {url: 'https://a.test', headers: [{key: A, value: '{{request.object.v.line}}'}]}}}",
                "{{x}}"))
        .contains("line break");
    assertThat(calls).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "request.kind.kind || called, FAIL",
    "request.kind.kind || derived, FAIL",
    "request.none && called, FAIL",
    "request.none || called, ERROR",
    "request.kind.kind || broken, ERROR"
  })
  void noSourceIsAskedForASideThatIsNotNeeded(String expression, Status status) {
    String rule =
        """
        context:
        - {name: called, apiCall: {urlPath: /api/v1/nodes}}
        - {name: derived, variable: {jmesPath: called.items}}
        - {name: broken, variable: {jmesPath: request.none}}
        validate: {deny: {conditions: [{key: "x{{ %s }}", operator: NotEquals, value: ""}]}}
        """;

    assertThat(Fixtures.result(rule.formatted(expression), Fixtures.pod("{}")).status())
        .isEqualTo(status);
  }

  @Test
  void aNamespacedPolicyStaysInItsNamespace() {
    document =
        policy ->
            policy
                .replace("ClusterPolicy", "Policy")
                .replace("{name: p}", "{name: p, namespace: shop}");
    assertThat(read("{name: x, configMap: {name: web, namespace: shop}}", "{{x.data.a}}"))
        .isEqualTo("=b");
    assertThat(path("/apis/apps/v1/namespaces/shop/deployments")).startsWith("=/apis");
    assertThat(
            List.of(
                path("/api/v1/secrets"),
                path("/api/v1/namespaces/bank/secrets"),
                path("/api/v1/namespaces/shop/%2e%2e/bank/secrets"),
                path("/api/v1/secrets?a=/namespaces/shop/"),
                read("{name: x, globalReference: {name: all}}", "{{x}}")))
        .allMatch(message -> message.contains("a policy in namespace shop cannot read"));
    assertThat(read("{name: x, configMap: {name: web, namespace: bank}}", "{{x.data.a}}"))
        .isEqualTo(
            "context entry x: configMap namespace \"bank\" is different from policy namespace \"shop\"");
    assertThat(calls).hasSize(1);
  }

  private void addGlobalEntry(String spec) {
    document =
        policy ->
            policy
                + "---\n{apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: all}, spec: {"
                + spec
                + "}}";
  }

  @Test
  void globalContextComesFromResourcesOrTheHost() {
    addGlobalEntry(
        "kubernetesResource: {version: v1, resource: configmaps}, projections: [{name: names, jmesPath: '[].metadata.name'}]");
    engine.globalContext((name, deadline) -> Lookup.found(TextNode.valueOf("host's " + name)));
    assertThat(
            read(
                "{name: x, globalReference: {name: all, jmesPath: length(@)}}, {name: w, globalReference: {name: all.names}}, {name: z, globalReference: {name: other}}",
                "{{x}} {{w}} {{z}}"))
        .isEqualTo("=1 [\"web\"] host's other");
  }

  @Test
  void aGlobalCallIsRepeatedAfterItsInterval() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    engine.clock(((InstantSource) now::get).withZone(ZoneOffset.UTC));
    addGlobalEntry("apiCall: {urlPath: /api/v1/nodes, refreshInterval: 1m}");
    PolicySet policies = compile("{name: x, globalReference: {name: all}}", "{{x.count}}");
    List<String> seen = new ArrayList<>();
    for (int seconds : List.of(0, 59, 60)) {
      now.set(Instant.ofEpochSecond(seconds));
      seen.add(read(policies));
    }
    assertThat(seen).containsExactly("=1", "=1", "=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {name: x} | missing-field | 9:15 | has no source | exactly one of
      {name: x, variable: {value: 1}, configMap: {name: a, namespace: a}} | conflicting-fields | 9:15 | more than one source | exactly one of
      {name: x, apiCall: {method: GET}} | missing-field | 9: | neither `urlPath` nor `service` | for the Kubernetes API
      """)
  void anEntryNeedsOneSource(
      String entry, String code, String position, String message, String help) {
    assertThat(
            Fixtures.diagnostics(
                Fixtures.policy("Pod", "context: [" + entry + "]\nvalidate: {deny: {}}")))
        .singleElement()
        .asString()
        .contains("policy.yaml:" + position, "error[" + code + "]", message, help);
  }

  @Test
  void aGlobalEntryIsChecked() {
    String head =
        "apiVersion: kyverno.io/v2\nkind: GlobalContextEntry\nmetadata: {name: all}\nspec:\n";
    assertThat(
            Fixtures.diagnostics(
                head
                    + "  apiCall: {urlPath: /api, refreshInterval: 0s}\n  projections: [{name: a, jmesPath: a}, {name: a, jmesPath: a}]"))
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .asString()
                    .contains(":5:", "[invalid-value] `0s` is not a positive duration", "`10m`"),
            second ->
                assertThat(second)
                    .asString()
                    .contains(":6:", "[duplicate-name] there is another projection", "rename"));
    assertThat(Fixtures.diagnostics(head + "  projections: []"))
        .singleElement()
        .asString()
        .contains("[missing-field]", "exactly one source", "`kubernetesResource`");
  }
}
