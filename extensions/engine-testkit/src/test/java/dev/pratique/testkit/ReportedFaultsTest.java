package dev.pratique.testkit;

import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static dev.pratique.testkit.PolicyAssertions.assertThat;
import static dev.pratique.testkit.Testers.tester;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kinds of fault that Kyverno's users have reported, tested as a policy's author would meet them.
 */
class ReportedFaultsTest {
  private static String validatingPolicy(String expression) {
    return """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          validationActions: [Deny]
          matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
          validations: [{expression: "%s"}]
        ---
        """
        .formatted(expression);
  }

  private static PolicyTester deniesIf(String key, String value) {
    return tester(
        policy(
            "p",
            "Pod",
            "validate: {deny: {conditions: {all: [{key: '{{ %s }}', operator: Equals, value: %s}]}}}"
                .formatted(key, value)));
  }

  private static String podWith(String spec) {
    return resource("Pod", "name: web, namespace: shop", "spec: {" + spec + "}");
  }

  @Test
  void celAutogenKeepsTheControllersNamespace() {
    PolicyTester tester =
        tester(
            validatingPolicy(
                "object.metadata.namespace == 'lab' && object.metadata.labels.app == 'inner'"));
    String set =
        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s, namespace: lab}, spec: {template: {metadata: {labels: {app: inner}}}}}";
    assertThat(tester.create(set)).passes();
    assertThat(tester.create(set.replace("namespace: lab", "namespace: shop"))).failsRule("p");
  }

  @Test
  void aFullCelExceptionCountsBesideOneForImages() {
    String exception =
        "{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: %s, namespace: shop}, spec: {policyRefs: [{name: p, kind: ValidatingPolicy}], %s}}\n---\n";
    String full =
        exception.formatted(
            "full", "matchConditions: [{name: c, expression: \"object.metadata.name == 'web'\"}]");
    String images = exception.formatted("images", "images: ['other:1']");
    String policy =
        validatingPolicy("object.spec.containers.all(c, c.image in exceptions.allowedImages)");
    for (String exceptions : List.of(full + images, images + full)) {
      assertThat(tester(policy + exceptions).create(pod("web", ""))).skipsRule("p");
      assertThat(tester(policy + exceptions).create(pod("db", ""))).failsRule("p");
    }
  }

  @ParameterizedTest
  @CsvSource({"3G, 1500M, 2", "3Gi, 1536Mi, 2", "250M, 1G, 0.25", "1Ki, 1k, 1.024"})
  void dividesQuantitiesWithAnySuffix(String dividend, String divisor, String ratio) {
    assertThat(
            deniesIf("divide(request.object.spec.a, request.object.spec.b)", ratio)
                .create(podWith("a: " + dividend + ", b: " + divisor)))
        .failsRule("r");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}, {port: 1}, {port: 1}",
        "{port: 1}, {}, {port: 1}",
        "{port: 1}, {port: 1}, {}"
      })
  void anErrorCountsWhereverItsElementIs(String elements) {
    String rule =
        "validate: {foreach: [{list: request.object.spec.all, deny: {conditions: {all: [{key: '{{ element.port }}', operator: Equals, value: 22}]}}}]}";
    assertThat(tester(policy("p", "Pod", rule)).create(podWith("all: [" + elements + "]")))
        .hasErrorInRule("r");
  }

  @Test
  void skipsWhenTheGlobalAnchorOfEveryAlternativeIsUnmet() {
    PolicyTester tester =
        tester(
            policy(
                "p",
                "Pod",
                "validate: {anyPattern: [{spec: {<(hostUsers): true, nodeName: a}}, {spec: {<(hostUsers): true, nodeName: b}}]}"));
    assertThat(tester.create(podWith("hostUsers: false, nodeName: c"))).skipsRule("r");
    assertThat(tester.create(podWith("hostUsers: true, nodeName: c"))).failsRule("r");
    assertThat(tester.create(podWith("hostUsers: true, nodeName: b"))).passes();
  }

  @Test
  void labelMatchComparesListsAndMapsByContent() {
    PolicyTester tester =
        deniesIf("label_match(request.object.spec.a, request.object.spec.b)", "false");
    assertThat(tester.create(podWith("a: {l: [1], m: {k: v}}, b: {l: [1], m: {k: v}, more: 1}")))
        .passes();
    assertThat(tester.create(podWith("a: {l: [1]}, b: {l: [2]}"))).failsRule("r");
    assertThat(tester.create(podWith("a: {m: {k: v}}, b: {m: {k: w}}"))).failsRule("r");
  }

  @Test
  void twoAnchoredElementsEachPatchTheirOwn() {
    String rule =
        "mutate: {patchStrategicMerge: {spec: {containers: [{(name): a, tty: true}, {(name): b, stdin: true}]}}}";
    assertThat(
            tester(policy("p", "Pod", rule))
                .create(
                    podWith(
                        "containers: [{name: a, image: one}, {name: b, image: two}, {name: c, image: three}]")))
        .isPatchedTo(
            podWith(
                "containers: [{name: a, image: one, tty: true}, {name: b, image: two, stdin: true}, {name: c, image: three}]"))
        .isMutatedIdempotently();
  }
}
