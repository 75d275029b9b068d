package dev.pratique.offline.suite;

import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.TIER;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.InMemoryRegistry;
import org.junit.jupiter.api.Test;

class SuiteFormatTest extends SuiteFolder {
  private static final String FAILS = expect("resources: [good], result: fail");
  private static final String SETTINGS =
      resource("ConfigMap", "name: settings, namespace: shop", "data: {mode: closed}");

  /** Writes a policy that fails if, and only if, an expression is {@code closed}. */
  private void deniesIfClosed(String context, String expression) {
    file(
        "policy.yaml",
        policy(
            "p",
            "Pod",
            "context: ["
                + context
                + "]\nvalidate: {deny: {conditions: {all: [{key: '{{ "
                + expression
                + " }}', operator: Equals, value: closed}]}}}"));
  }

  @Test
  void findsSuitesInHiddenFoldersAndByOtherNames() {
    String suite =
        "policies: [../policy.yaml]\nresources: [../resources.yaml]\n"
            + expect("resources: [good], result: pass");
    file(".kyverno-test/kyverno-test.yaml", suite + "---\n" + suite);
    file("more/other.yaml", suite);
    assertThat(reasons(SuiteRunner.in(folder, folder.resolve(".kyverno-test"))))
        .containsExactly("Ok", "Ok");
    assertThat(reasons(SuiteRunner.in(folder).withFileName("other.yaml"))).containsExactly("Ok");
    assertThat(reasons(SuiteRunner.in(folder.resolve("more/other.yaml")))).containsExactly("Ok");
  }

  @Test
  void readsOlderSpellingsAndAnyCase() {
    file("policy.yaml", policy("p", "Pod", TIER));
    file("patched.yaml", pod("good", "team: a, tier: free"));
    String entry =
        "resource: good, namespace: shop, patchedResource: patched.yaml, status: pass, isMUtatingPolicy: false";
    assertThat(reasons("name: old\n" + expect(entry))).containsExactly("Ok");
    assertThat(failure(expect(entry.replace("shop", "other")))).contains("do not include");
    assertThat(failure(expect(entry.replace("good", "bad")))).contains("differs from patched.yaml");
  }

  @Test
  void namesResourcesBySpecOrNotAtAll() {
    assertThat(
            reasons(
                expect(
                    "resourceSpecs: [{version: v1, kind: Pod, namespace: shop, name: bad}], result: fail")))
        .containsExactly("Ok");
    assertThat(
            failure(expect("resourceSpecs: [{group: apps, version: v1, name: bad}], result: fail")))
        .contains("do not include");
    assertThat(reasons(expect("result: pass"))).containsExactly("Ok", "Want pass, got fail");
  }

  @Test
  void selectsTests() {
    SuiteRunner suites = suite(expect("resources: [good, shop/bad], result: pass"));
    assertThat(reasons(suites.withSelector("policy=p, rule=?, resource=g*"))).containsExactly("Ok");
    assertThat(reasons(suites.withSelector("resource=shop/bad")))
        .containsExactly("Want pass, got fail");
    assertThatThrownBy(() -> suites.withSelector("kind=Pod"))
        .hasMessageContaining("`kind=Pod` is not");
  }

  @Test
  void takesValuesFromAFileOrInline() {
    deniesIfClosed("{name: cm, configMap: {namespace: shop, name: settings}}", "cm.data.mode");
    file("values.yaml", "globalValues: {cm.data.mode: closed}");
    assertThat(reasons(FAILS)).containsExactly("Want fail, got error");
    assertThat(reasons("variables: values.yaml\n" + FAILS)).containsExactly("Ok");
    assertThat(
            reasons(
                "values: {policies: [{name: p, rules: [{name: r, values: {cm.data.mode: closed}}]}]}\n"
                    + FAILS))
        .containsExactly("Ok");
  }

  @Test
  void takesTheUser() {
    deniesIfClosed("", "request.userInfo.username");
    file("user.yaml", "userInfo: {username: closed}");
    assertThat(reasons("userinfo: user.yaml\n" + FAILS)).containsExactly("Ok");
  }

  @Test
  void takesExceptions() {
    file(
        "exception.yaml",
        """
        {apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e, namespace: shop},
          spec: {exceptions: [{policyName: p, ruleNames: [r]}], match: {any: [{resources: {kinds: [Pod]}}]}}}
        """);
    assertThat(reasons("exceptions: [exception.yaml]\n" + expect("resources: [bad], result: skip")))
        .containsExactly("Ok");
  }

  @Test
  void servesContextAndParameters() {
    deniesIfClosed("{name: cm, configMap: {namespace: shop, name: settings}}", "cm.data.mode");
    file(
        "context.yaml",
        "kind: Context\nspec: {resources: [" + SETTINGS.replace("\n---\n", "") + "]}");
    file("settings.yaml", SETTINGS);
    assertThat(reasons("context: context.yaml\n" + FAILS)).containsExactly("Ok");
    assertThat(reasons("paramResources: [settings.yaml]\n" + FAILS)).containsExactly("Ok");
  }

  @Test
  void servesClusterResourcesWithTheirDefinitions() {
    deniesIfClosed(
        "{name: gate, apiCall: {urlPath: /apis/example.com/v1/geese/north}}", "gate.state");
    file(
        "cluster/crds/goose.yaml",
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: geese.example.com},
          spec: {group: example.com, scope: Cluster, names: {kind: Goose, plural: geese}, versions: [{name: v1, served: true}]}}
        """);
    file(
        "cluster/all.yaml",
        """
        kind: ClusterResource
        spec:
          crds: [crds/goose.yaml]
          resources: [{apiVersion: example.com/v1, kind: Goose, metadata: {name: north}, state: closed}]
        """);
    assertThat(reasons("clusterResources: [cluster/all.yaml]\n" + FAILS)).containsExactly("Ok");
  }

  @Test
  void addsAContextsImagesToTheCallersRegistry() {
    deniesIfClosed(
        "{name: a, imageRegistry: {reference: 'registry.example/a:1'}}, {name: b, imageRegistry: {reference: 'registry.example/b:1'}}",
        "join(`\"\"`, [a.configData.config.User, b.configData.config.User])");
    file(
        "context.yaml",
        "spec: {images: [{image: 'registry.example/a:1', config: {config: {User: clo}}}]}");
    InMemoryRegistry registry = InMemoryRegistry.create();
    registry.push("registry.example/b:1", "{\"config\": {\"User\": \"sed\"}}");
    assertThat(
            reasons(
                suite("context: context.yaml\n" + FAILS)
                    .withEngine(engine -> engine.extension(registry.settings()))))
        .containsExactly("Ok");
  }

  @Test
  void declaresSubresources() {
    file(
        "policy.yaml",
        policy("p", "Deployment/scale", "validate: {pattern: {spec: {replicas: <5}}}"));
    file(
        "resources.yaml",
        "{apiVersion: autoscaling/v1, kind: Scale, metadata: {name: good}, spec: {replicas: 9}}");
    assertThat(
            reasons(
                """
        values:
          subresources:
          - subresource: {name: deployments/scale, kind: Scale, group: autoscaling, version: v1}
            parentResource: {name: deployments, kind: Deployment, group: apps, version: v1}
        """
                    + FAILS))
        .containsExactly("Ok");
  }

  @Test
  void comparesTargetsByTheirOwnNameOrTheTriggers() {
    file(
        "policy.yaml",
        policy(
            "p",
            "Service",
            "mutate: {targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: settings}], patchStrategicMerge: {data: {mode: open}}}"));
    file("targets.yaml", SETTINGS + SETTINGS.replace("settings", "untouched"));
    file("patched.yaml", SETTINGS.replace("closed", "open"));
    String suite =
        "targetResources: [targets.yaml]\n"
            + expect(
                "resources: [svc, settings, untouched], patchedResources: patched.yaml, result: pass");
    assertThat(reasons(suite)).containsExactly("Ok", "Ok", "Want pass, but the rule did not match");
    file("patched.yaml", SETTINGS);
    assertThat(reasons(suite).subList(0, 2))
        .containsOnly("The target resource ConfigMap shop/settings differs from patched.yaml");
  }

  @Test
  void clonesFromTheSource() {
    file(
        "policy.yaml",
        policy(
            "p",
            "Service",
            "generate: {apiVersion: v1, kind: ConfigMap, name: settings, namespace: copy, clone: {namespace: shop, name: settings}}"));
    file("source.yaml", SETTINGS);
    file("generated.yaml", SETTINGS.replace("shop", "copy"));
    assertThat(
            reasons(
                expect(
                    "resources: [svc], cloneSourceResource: source.yaml, generatedResource: generated.yaml, result: pass")))
        .containsExactly("Ok");
  }

  @Test
  void showsEachPolicyWithTheMutationsUpToItself() {
    file(
        "policy.yaml",
        policy("first", "Pod", TIER.replace("tier", "one"))
            + policy("p", "Pod", TIER)
            + policy("last", "Pod", TIER.replace("tier", "three")));
    file("patched.yaml", pod("bad", "one: free, tier: free"));
    assertThat(reasons(expect("resources: [bad], patchedResources: patched.yaml, result: pass")))
        .containsExactly("Ok");
  }

  @Test
  void reportsAnUnscoredFailureAsAWarning() {
    file(
        "policy.yaml",
        policy("p", "Pod", TEAM)
            .replace("{name: p}", "{name: p, annotations: {policies.kyverno.io/scored: 'false'}}"));
    assertThat(reasons(expect("resources: [bad], result: warn"))).containsExactly("Ok");
  }

  @Test
  void runsChecks() {
    String check =
        "checks: [{match: {resource: {metadata: {name: bad}}, policy: {kind: ClusterPolicy}, rule: {name: r}}, %s}]";
    assertThat(
            reasons(
                check.formatted(
                    "assert: {status: fail, ruleType: Validation, \"(contains(message, 'team'))\": true}, error: {status: pass}")))
        .containsExactly("Ok", "Ok");
    assertThat(failure(check.formatted("assert: {status: pass}")))
        .contains("`assert` does not hold: status");
    assertThat(failure(check.formatted("error: {status: fail}"))).contains("`error` holds");
    assertThat(failure(check.formatted("error: {(abs(status)): 1}")))
        .contains("cannot be evaluated");
    assertThat(failure("checks: [{match: {rule: {name: other}}, assert: {status: pass}}]"))
        .contains("matches no result");
  }

  @Test
  void oneFileServesResourcesThatDifferOnlyInName() {
    file("policy.yaml", policy("p", "Pod", TIER));
    file("resources.yaml", pod("one", "") + pod("two", "") + pod("odd", "a: b"));
    file("patched.yaml", pod("one", "tier: free"));
    String entry = expect("resources: [two, odd], patchedResources: patched.yaml, result: pass");
    assertThat(failure(entry)).contains("on Pod shop/odd", "/metadata/labels/a");
    file("patched.yaml", pod("stranger", "tier: free"));
    assertThat(suite(entry).run().failures()).hasSize(2);
  }

  @Test
  void findsTargetsAmongTheResourcesToo() {
    file(
        "policy.yaml",
        policy(
            "p",
            "Service",
            "mutate: {targets: [{apiVersion: v1, kind: Pod, namespace: shop, name: bad}], patchStrategicMerge: {metadata: {labels: {seen: 'yes'}}}}"));
    file("patched.yaml", pod("bad", "seen: 'yes'"));
    assertThat(
            reasons(
                expect(
                    "resources: [svc, bad, good], patchedResources: patched.yaml, result: pass")))
        .containsExactly("Ok", "Ok", "Want pass, but the rule did not match");
  }

  @Test
  void readsTheFieldsOfValuesInAnyCase() {
    deniesIfClosed("{name: cm, configMap: {namespace: shop, name: settings}}", "cm.data.mode");
    assertThat(
            reasons(
                "values: {Policies: [{Name: p, RULES: [{name: r, Values: {cm.data.mode: closed}}]}]}\n"
                    + FAILS))
        .containsExactly("Ok");
    assertThat(failure("values: {globalValues: {}, globalvalues: {}}\n" + FAILS))
        .contains("given twice");
  }
}
