package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.Samples;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags of {@code apply}, and the fields of a suite, that Kyverno 1.19 added. */
class NewerInputsTest extends Workspace {
  private static String validating(String name, String scope, String expression) {
    return """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: %s}
        spec:
          %s
          validations:
          - expression: |
              %s
        ---
        """
        .formatted(name, scope, expression);
  }

  private static String matching(String group, String plural) {
    return "matchConstraints: {resourceRules: [{apiGroups: ['%s'], apiVersions: [v1], operations: ['*'], resources: [%s]}]}"
        .formatted(group, plural);
  }

  private Run test(String policies, String fields) {
    file("p.yaml", policies);
    file("pods.yaml", pod("a", "1Gi"));
    return Run.of("test", file("kyverno-test.yaml", "name: t\npolicies: [p.yaml]\n" + fields));
  }

  private void passes(int count, String policies, String fields) {
    Run run = test(policies, fields);
    assertThat(run.out()).contains(count + " tests passed and 0 tests failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--crd-paths", "--crd-path"})
  void definitionsGivePluralsAndScopes(String flag) {
    Path definition =
        file(
            "crd.yaml",
            """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: flock.farm.io}
            spec: {group: farm.io, scope: Cluster, names: {kind: Goose, plural: flock}, versions: [{name: v1, served: true}]}
            """);
    Path policy = file("p.yaml", validating("p", matching("farm.io", "flock"), "false"));
    String goose = "{apiVersion: farm.io/v1, kind: Goose, metadata: {name: g}}";
    assertThat(Run.withInput(goose, "apply", policy, "-r", "-", flag, definition).out())
        .contains("fail p on Goose/g");
    assertThat(Run.withInput(goose, "apply", policy, "-r", "-").err()).contains("flock.farm.io");
  }

  @ParameterizedTest
  @CsvSource({
    "Cluster, '', error: 1",
    "Namespaced, '', fail: 1",
    "Cluster, 'namespace: default', 'fail: 0, warn: 0, error: 0'"
  })
  void aGuessedScopeLetsNothingGoUnchecked(String scope, String namespace, String summary) {
    String constraints = matching("farm.io", "ducks").replace("]}]}", "], scope: " + scope + "}]}");
    Path policy = file("p.yaml", validating("p", constraints, "false"));
    String duck = "{apiVersion: farm.io/v1, kind: Duck, metadata: {name: d, " + namespace + "}}";

    assertThat(Run.withInput(duck, "apply", policy, "-r", "-").out()).contains(summary);
  }

  @Test
  void exceptionsAmongTheResourcesCountOnlyWhenAsked() {
    String exception =
        "{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e, namespace: default}, spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}}";
    Path policy = policy("p", LIMITS);
    String input = pod("a", "4Gi") + exception;
    assertThat(Run.withInput(input, "apply", policy, "-r", "-").out()).contains("fail: 1");
    assertThat(
            Run.withInput(input, "apply", policy, "-r", "-", "--exceptions-within-resources").out())
        .contains("skip: 1");
    assertThat(
            Run.withInput(
                    input,
                    "apply",
                    policy,
                    file("e.yaml", exception),
                    "-r",
                    "-",
                    "--exceptions-within-policies")
                .out())
        .contains("skip: 1");
  }

  @Test
  void resourcesAnswerApiCallsAndMayHoldGlobalContextEntries() {
    Path policy =
        policy(
            "p",
            """
            context:
            - {name: listed, apiCall: {urlPath: /api/v1/namespaces/default/pods, jmesPath: length(items)}}
            - {name: cached, globalReference: {name: pods, jmesPath: length(@)}}
            validate: {message: '{{ listed }} and {{ cached }}', deny: {}}
            """);
    String entry =
        "{apiVersion: kyverno.io/v2, kind: GlobalContextEntry, metadata: {name: pods}, spec: {kubernetesResource: {group: '', version: v1, resource: pods}}}";
    assertThat(
            Run.withInput(pod("a", "1Gi") + pod("b", "1Gi") + entry, "apply", policy, "-r", "-")
                .out())
        .contains("2 and 2");
  }

  @Test
  void aPolicyInJsonModeRunsOnResourcesAndOnEachPayload() {
    String policy = validating("p", "evaluation: {mode: JSON}", "object.?size.orValue(9) < 5");
    assertThat(Run.withInput(pod("a", "1Gi"), "apply", file("p.yaml", policy), "-r", "-").out())
        .contains("fail: 1");
    file("small.json", "{\"size\": 1}");
    file("large.json", "{\"size\": 7}");
    passes(
        2,
        policy,
        """
        jsonPayloads: [./small.json, small.json, large.json]
        results:
        - {policy: p, resources: [small.json], result: pass}
        - {policy: p, resources: [large.json], result: fail}
        """);
  }

  @Test
  void checkRequestsGoToThePoliciesOfTheirMode() {
    String policies =
        validating(
                "envoy",
                "evaluation: {mode: Envoy}",
                "object.attributes.request.http.method == 'GET' ? envoy.Allowed().Response() : envoy.Denied(403).Response()")
            + validating(
                "http",
                "evaluation: {mode: HTTP}",
                "object.attributes.method == 'GET' ? http.Allowed().Response() : http.Denied('read only').Response()");
    Path envoy =
        file("envoy.json", "{\"attributes\": {\"request\": {\"http\": {\"method\": \"PUT\"}}}}");
    Path http = file("http.json", "{\"attributes\": {\"method\": \"GET\"}}");
    assertThat(
            Run.of(
                    "apply",
                    file("p.yaml", policies),
                    "--envoy-payload",
                    envoy,
                    "--http-payload",
                    http)
                .out())
        .contains("request denied with status code 403", "pass: 1, fail: 1, warn: 0, error: 0");
    passes(
        2,
        policies,
        """
        envoyPayloads: [envoy.json]
        httpPayloads: [http.json]
        results:
        - {policy: envoy, resources: [envoy.json], result: fail}
        - {policy: http, resources: [http.json], result: pass}
        """);
  }

  @Test
  void aSuiteAnswersCallsAndGlobalContext() {
    String pods = matching("", "pods");
    String policies =
        validating("service", pods, "http.get('https://teams.example/a').statusCode == 404")
            + validating("context", pods, "globalContext.get('limits', '').most == 3")
            + Samples.policy(
                "api",
                "Pod",
                "context: [{name: found, apiCall: {urlPath: /apis/x, jmesPath: count}}]\n"
                    + "validate: {deny: {conditions: [{key: '{{ found }}', operator: NotEquals, value: 2}]}}");
    String fields =
        """
        resources: [pods.yaml]
        results:
        - {policy: service, result: pass}
        - {policy: context, result: pass}
        - {policy: api, result: pass}
        globalContextEntries:
        - {name: limits, data: {pods: {most: 3}}, fieldPath: pods}
        apiCallResponses:
        - {url: 'https://teams.example/a', response: {statusCode: 404, body: {}}}
        - {urlPath: /apis/x, response: {body: {count: 1}}}
        - {urlPath: /apis/x, method: GET, response: {body: {count: 2}}}
        """;
    passes(3, policies, fields);
    assertThat(test(policies, fields + "- {urlPath: /apis/x, response: {body: {}}}").out())
        .contains("The suite cannot be read");
  }

  @Test
  void eachResultHasItsOwnOperation() {
    passes(
        3,
        validating(
            "p",
            matching("", "pods"),
            "object != null && (oldObject == null || oldObject == object)"),
        """
        resources: [pods.yaml]
        results:
        - {policy: p, resources: [a], operation: DELETE, result: fail}
        - {policy: p, resources: [a], operation: UPDATE, result: pass}
        - {policy: p, resources: [a], result: pass}
        """);
  }

  @Test
  void generatedResourcesMayBeInSeveralFiles() {
    String policy =
        Samples.policy("p", "Pod", Samples.QUOTA)
            + Samples.policy("q", "Pod", Samples.QUOTA.replace("name: quota", "name: other"));
    file(
        "quota.yaml",
        Samples.resource("ConfigMap", "name: quota, namespace: a", "data: {pods: '9'}"));
    file(
        "other.yaml",
        Samples.resource("ConfigMap", "name: other, namespace: a", "data: {pods: '9'}"));
    String fields =
        "resources: [pods.yaml]\nresults: [{policy: p, result: pass, generatedResources: [%s]}]";
    passes(1, policy, fields.formatted("other.yaml, quota.yaml"));
    assertThat(test(policy, fields.formatted("other.yaml")).exitCode()).isOne();
  }

  @Test
  void aSkippedResourceHasToBeInThePatchedFileOnlyIfAsked() {
    String policy =
        Samples.policy("p", "Pod", "mutate: {patchStrategicMerge: {metadata: {name: a}}}");
    file("patched.yaml", pod("b", "1Gi") + pod("c", "1Gi"));
    String fields =
        "resources: [pods.yaml]\nresults: [{policy: p, result: skip, patchedResources: patched.yaml, failOnMissingResources: %s}]";
    passes(1, policy, fields.formatted(false));
    assertThat(test(policy, fields.formatted(true)).out()).contains("is not in patched.yaml");
  }
}
