package dev.pratique.hostile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Compilation;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the data sources are asked when a resource or a tenant's policy tries to steer them. */
class ReachTest {
  private static final List<String> STEERING =
      List.of(
          "",
          ".",
          "..",
          "../b",
          "a/../../b",
          "%2e%2e",
          "..%2fb",
          "a/b",
          "a\\b",
          "..;",
          "a?b=c",
          "a&b=c",
          "a#b",
          "a b",
          "@other.test",
          "other.test/",
          "other.test#",
          ".other.test",
          ":8443",
          "a\r\nB: c",
          "\u2025",
          "plain");

  private final List<CallHandler.Call> calls = new ArrayList<>();
  private final List<String> places = new ArrayList<>();

  @Test
  void aValueStaysInItsPathSegmentOrQueryValue() {
    for (String value : STEERING) {
      decide(
          reading("apiCall: {urlPath: '/api/v1/namespaces/shop/pods/VALUE?limit=VALUE'}"), value);
    }
    assertThat(calls)
        .isNotEmpty()
        .extracting(call -> URI.create(call.url()).normalize())
        .allSatisfy(
            url -> {
              assertThat(url.getPath()).matches("(?s)/api/v1/namespaces/shop/pods/[^/]+");
              assertThat(url.getPath()).doesNotEndWith("/..");
              assertThat(url.getRawQuery()).matches("limit=[^&=]+");
              assertThat(url.getFragment()).isNull();
            });
  }

  @Test
  void aValueCannotChooseTheHost() {
    for (String url :
        List.of(
            "VALUE",
            "https://VALUE",
            "https://VALUE.own.test/",
            "https://a.own.testVALUE",
            "https://a.own.test:VALUE/",
            "https://a.own.test/VALUE")) {
      STEERING.forEach(value -> decide(reading("apiCall: {service: {url: '" + url + "'}}"), value));
    }
    assertThat(calls)
        .isNotEmpty()
        .extracting(call -> URI.create(call.url()).getRawAuthority())
        .containsOnly("a.own.test", "plain.own.test");
  }

  @Test
  void aValueCannotAddAHeader() {
    for (String header : List.of("{key: A, value: 'VALUE'}", "{key: 'A-VALUE', value: a}")) {
      String entry = "apiCall: {service: {url: 'https://own.test', headers: [" + header + "]}}";
      STEERING.forEach(value -> decide(reading(entry), value));
    }
    assertThat(calls)
        .isNotEmpty()
        .allSatisfy(
            call -> {
              assertThat(call.headers().keySet()).singleElement().asString().matches("[\\w%&#.-]+");
              assertThat(call.headers().values()).noneMatch(value -> value.contains("\n"));
            });
  }

  @Test
  void aValueCannotLeadASourceOutOfTheNamespace() {
    for (String value : STEERING) {
      decide(reading("configMap: {name: 'VALUE', namespace: shop}"), value);
      decide(Fixtures.policy("Pod", targeting("namespace: shop, name: 'VALUE'")), value);
      decide(Fixtures.policy("Pod", cloning("clone: {namespace: shop, name: 'VALUE'}")), value);
    }
    assertThat(places)
        .contains("shop/plain")
        .allMatch(place -> place.matches("(?s)shop/(?!\\.\\.?$)[^/%]*"));
  }

  @Test
  void aNamespacedPolicyReadsOnlyItsNamespace() {
    List<String> policies = new ArrayList<>();
    for (String path :
        List.of(
            "/api/v1/namespaces/VALUE/secrets",
            "/api/v1/namespaces/shop/../bank/secrets",
            "/api/v1/namespaces/shop/..%2Fbank/secrets",
            "/api/v1/namespaces/shop2/secrets",
            "/api/v1/namespaces//shop",
            "/api/v1/watch/namespaces/bank/secrets",
            "/apis/apps/v1/deployments?a=/namespaces/shop")) {
      policies.add(reading("apiCall: {urlPath: '" + path + "', default: a}"));
    }
    policies.add(reading("configMap: {name: a, namespace: 'VALUE'}"));
    policies.add(reading("globalReference: {name: all}"));
    for (String rule :
        List.of(
            targeting("namespace: 'VALUE', name: a"),
            targeting("namespace: shop, name: '*'"),
            cloning("clone: {namespace: 'VALUE', name: a}"),
            cloning("clone: {namespace: bank, name: a}"),
            "generate: {namespace: shop, cloneList: {namespace: 'VALUE', kinds: [v1/Secret]}}",
            "generate: {apiVersion: v1, kind: Secret, name: a, namespace: 'VALUE', data: {}}")) {
      policies.add(Fixtures.policy("Pod", rule));
    }
    for (String policy : policies) {
      String namespaced =
          policy
              .replace("ClusterPolicy", "Policy")
              .replace("{name: p}", "{name: p, namespace: shop}");
      Compilation compiled = compile(namespaced);
      // Some are refused before they run.
      if (compiled.diagnostics().stream().noneMatch(problem -> problem.isError())) {
        for (String value : List.of("bank", "*", "")) {
          assertThat(decide(namespaced, value).changes())
              .allMatch(
                  change -> change.desired().at("/metadata/namespace").asText().equals("shop"));
        }
      }
    }
    assertThat(calls).isEmpty();
    assertThat(places).isNotEmpty().allMatch(place -> place.startsWith("shop/"));
  }

  private static String reading(String entry) {
    return Fixtures.policy(
        "Pod",
        "context: [{name: entry, %s}]\nvalidate: {deny: {conditions: {any: [{key: '{{entry.data.a}}', operator: Equals, value: a}]}}}"
            .formatted(entry));
  }

  private static String targeting(String place) {
    return "mutate: {targets: [{apiVersion: v1, kind: Secret, %s}], patchStrategicMerge: {a: b}}"
        .formatted(place);
  }

  private static String cloning(String source) {
    return "generate: {apiVersion: v1, kind: Secret, name: copy, namespace: shop, " + source + "}";
  }

  private Decision decide(String policy, String value) {
    ObjectNode pod = (ObjectNode) Fixtures.pod("containers: []");
    return compile(policy)
        .orElseThrow()
        .evaluate(
            Request.create(pod.deepCopy().put("value", value)),
            EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values()));
  }

  private Compilation compile(String policy) {
    CallHandler recorder =
        (call, deadline) -> {
          calls.add(call);
          return Lookup.found(Json.object());
        };
    return PolicyEngine.builder()
        .apiCalls(recorder)
        .serviceCalls(recorder)
        .globalContext((name, deadline) -> absent("*", name))
        .configMaps((namespace, name, deadline) -> absent(namespace, name))
        .resources(
            new ResourceSource() {
              @Override
              public Lookup<JsonNode> get(
                  String apiVersion,
                  String kind,
                  String namespace,
                  String name,
                  Deadline deadline) {
                return absent(namespace, name);
              }

              @Override
              public Lookup<List<JsonNode>> list(
                  String apiVersion, String kind, String namespace, Deadline deadline) {
                return absent(namespace, "");
              }
            })
        .build()
        .compile(Manifests.text(policy.replace("VALUE", "{{ request.object.value }}")));
  }

  private <T> Lookup<T> absent(String namespace, String name) {
    places.add(namespace + "/" + name);
    return Lookup.absent();
  }
}
