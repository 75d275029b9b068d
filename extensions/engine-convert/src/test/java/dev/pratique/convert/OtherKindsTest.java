package dev.pratique.convert;

import static dev.pratique.convert.Converted.configMap;
import static dev.pratique.convert.Converted.container;
import static dev.pratique.convert.Converted.rule;
import static dev.pratique.convert.Converted.tree;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.offline.scenario.Scenario;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class OtherKindsTest {
  private static final String NAMESPACE =
      "{apiVersion: v1, kind: Namespace, metadata: {name: new}}";
  private static final String KEY =
      "-----BEGIN PUBLIC KEY-----\\nMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE8nXRh950IZbRj8Ra/N9sbqOPZrfM\\n5/KAQN0/KjHcorm/J5yctVd7iEcnessRQjU917hmKO6JWVGHpDguIyakZA==\\n-----END PUBLIC KEY-----";

  @Test
  void generatesFromData() {
    Converted converted =
        rule(
            "Namespace",
            "generate: {apiVersion: v1, kind: ResourceQuota, name: quota, namespace: '{{ request.object.metadata.name }}', synchronize: true, data: {spec: {hard: {pods: 5, memory: 1Gi}}}}");
    Decision decision = converted.decide(NAMESPACE);
    assertThat(Converted.written(decision))
        .containsExactly(
            tree(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: quota, namespace: new}, spec: {hard: {pods: 5, memory: 1Gi}}}"));
    assertThat(decision.changes().get(0).synchronize()).isTrue();
  }

  @Test
  void writesALabelThatIsANumberAsText() {
    Converted converted =
        rule(
            "Namespace",
            "generate: {apiVersion: v1, kind: ConfigMap, name: a, namespace: shop, data: {metadata: {labels: {count: 1, size: '{{ length(request.object.metadata.name) }}'}}}}");
    assertThat(converted.decide(NAMESPACE).changes().get(0).desired().at("/metadata/labels/size"))
        .hasToString("\"3\"");
    assertThat(converted.text()).contains("'1'", "string(");
  }

  @Test
  void clonesOneResourceOrAList() {
    String stored =
        configMap("{a: b}").replace("shop}", "shop, labels: {copy: 'yes'}}")
            + "\n---\n"
            + configMap("{}").replace("settings", "private");
    for (String source :
        List.of(
            "apiVersion: v1, kind: ConfigMap, name: settings, clone: {namespace: shop, name: settings}",
            "cloneList: {namespace: shop, kinds: [v1/ConfigMap], selector: {matchLabels: {copy: 'yes'}}}")) {
      Decision decision =
          rule(
                  "Namespace",
                  "generate: {namespace: '{{ request.object.metadata.name }}', " + source + "}")
              .among(stored)
              .decide(NAMESPACE);
      assertThat(decision.changes())
          .singleElement()
          .satisfies(
              change ->
                  assertThat(change.cloneSource().orElseThrow().at("/data/a").asText())
                      .isEqualTo("b"));
    }
  }

  @Test
  void convertsACleanupPolicy() {
    Converted converted =
        Converted.documents(
            """
            apiVersion: kyverno.io/v2
            kind: CleanupPolicy
            metadata: {name: old, namespace: shop}
            spec:
              schedule: '0 * * * *'
              match: {any: [{resources: {kinds: [ConfigMap]}}]}
              conditions: {all: [{key: "{{ target.data.state || '' }}", operator: Equals, value: done}]}
            """);
    assertThat(converted.text()).contains("kind: NamespacedDeletingPolicy");
    Function<String, Status> due = resource -> converted.decide(resource).results().get(0).status();
    assertThat(due.apply(configMap("{state: done}"))).isEqualTo(Status.PASS);
    assertThat(due.apply(configMap("{}"))).isEqualTo(Status.FAIL);
    assertThat(
            due.apply(
                configMap("{state: done}")
                    .replace("shop}", "shop, labels: {app.kubernetes.io/managed-by: kyverno}}")))
        .isEqualTo(Status.FAIL);
  }

  @Test
  void keepsANamespacedPolicyInItsNamespace() {
    Converted converted =
        Converted.documents(
            Converted.policy(Converted.ruleText("r", "ConfigMap", "validate: {deny: {}}"))
                .replace("ClusterPolicy", "Policy")
                .replace("{name: p}", "{name: p, namespace: shop}"));
    converted.objectsTo(configMap("{}")).admits(configMap("{}").replace("shop", "ops"));
    assertThat(converted.text()).contains("kind: NamespacedValidatingPolicy");
  }

  private static String exception(String rules, String more) {
    return "---\napiVersion: kyverno.io/v2\nkind: PolicyException\nmetadata: {name: e}\nspec:\n  exceptions: [{policyName: p, ruleNames: ["
        + rules
        + "]}]\n"
        + "  match: {any: [{resources: {kinds: [Pod, Job], names: ['w*']}}]}\n"
        + more;
  }

  @Test
  void exceptsOnlyTheRulesAndKindsThatWereNamed() {
    String policy =
        Converted.policy(
            Converted.ruleText(
                    "a", "Pod", "validate: {pattern: {spec: {containers: [{X(tty): 'null'}]}}}")
                + Converted.ruleText(
                    "b", "Pod", "validate: {pattern: {spec: {containers: [{X(stdin): 'null'}]}}}"));
    Converted.documents(policy + exception("a", ""))
        .admits(container("tty: true"))
        .objectsTo(
            container("stdin: true"),
            container("tty: true").replace("web", "db"),
            "{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: {containers: [{name: a, tty: true}]}}}}");
  }

  @Test
  void exceptsANamespacedPolicyButNotItsNamesake() {
    String policy =
        Converted.policy(Converted.ruleText("a", "Pod", "validate: {deny: {}}"))
            .replace("ClusterPolicy", "Policy");
    Converted.documents(
            policy.replace("{name: p}", "{name: p, namespace: shop}")
                + "---\n"
                + policy.replace("{name: p}", "{name: p, namespace: ops}")
                + exception("a", "").replace("policyName: p", "policyName: shop/p"))
        .admits(container("tty: true"))
        .objectsTo(container("tty: true").replace("shop", "ops"));
  }

  @Test
  void keepsATargetsRuleRunningOnBackgroundRequests() {
    Conversion conversion =
        rule(
                "Secret",
                "skipBackgroundRequests: false\nmutate: {targets: [{apiVersion: v1, kind: ConfigMap, name: settings, namespace: shop}], patchStrategicMerge: {data: {a: b}}}")
            .conversion;
    assertThat(conversion.converted().get(0).at("/spec/evaluation/skipBackgroundRequests"))
        .isEqualTo(BooleanNode.FALSE);
    assertThat(conversion.notes().toString())
        .contains("`skipBackgroundRequests`, which Kyverno 1.17");
  }

  @Test
  void notesFunctionsThatOlderMutatingPoliciesLack() {
    String encoded = "'{{ base64_encode(request.object.metadata.name) }}'";
    assertThat(
            rule("ConfigMap", "mutate: {patchStrategicMerge: {data: {a: " + encoded + "}}}")
                .conversion
                .notes()
                .toString())
        .contains("`base64.encode`, which Kyverno 1.17");
    Converted validating =
        rule(
            "ConfigMap",
            "validate: {deny: {conditions: {all: [{key: "
                + encoded
                + ", operator: Equals, value: eA==}]}}}");
    assertThat(validating.text()).contains("base64.encode");
    assertThat(validating.conversion.notes().toString()).doesNotContain("1.17");
  }

  @Test
  void leavesOutWhatReadsACertificate() {
    assertThat(
            rule(
                    "ConfigMap",
                    "validate: {deny: {conditions: {all: [{key: '{{ x509_decode(request.object.data.a).Subject.CommonName }}', operator: Equals, value: root}]}}}")
                .conversion
                .leftOut())
        .singleElement()
        .satisfies(rule -> assertThat(rule.reason()).contains("lacks `Subject`"));
  }

  @Test
  void takesANamespaceThatIsNotGivenForOneWithoutLabels() {
    String match =
        "match: {any: [{resources: {kinds: [ConfigMap], namespaceSelector: {matchExpressions: [{key: env, operator: NotIn, values: [live]}]}}}]}\n";
    Converted converted = rule("", match + "mutate: {patchStrategicMerge: {data: {a: b}}}");
    Scenario scenario = Scenario.builder().build();
    PolicySet policies =
        PolicyEngine.builder()
            .sources(scenario)
            .build()
            .compile(Manifests.text(converted.text()))
            .orElseThrow();
    Decision decision =
        scenario
            .evaluate(
                policies,
                Manifests.text(configMap("{}")).read().get(0),
                EvaluationOptions.defaults())
            .get(0);
    assertThat(decision.patchedResource().at("/data/a").asText()).isEqualTo("b");
  }

  @Test
  void verifiesAnImageThatIsSpeltWithoutItsRegistryOrTag() {
    assertThat(completedMatch("docker.io/corp/*", "corp/app:1")).isTrue();
    assertThat(completedMatch("docker.io/*", "nginx:1.27")).isTrue();
    assertThat(completedMatch("docker.io/*", "corp.io/app")).isFalse();
    assertThat(completedMatch("*/nginx:*", "nginx")).isTrue();
    assertThat(completedMatch("corp.io:5000/app:*", "corp.io:5000/app")).isTrue();
    assertThat(completedMatch("corp.io/app:latest", "corp.io/app:1")).isFalse();
    assertThat(imageReferences("corp.io/*")).hasSize(1);
    assertThat(imageReferences("*")).hasSize(1);
  }

  private static JsonNode imageReferences(String glob) {
    String entry =
        "{imageReferences: ['%s'], mutateDigest: false, attestors: [{entries: [{keys: {publicKeys: \"%s\"}}]}]}";
    Conversion conversion =
        rule("Pod", "verifyImages: [" + entry.formatted(glob, KEY) + "]").conversion;
    assertThat(conversion.leftOut()).isEmpty();
    return conversion.converted().get(0).at("/spec/matchImageReferences");
  }

  /** Runs the expression alone, since our own globs complete a name by themselves. */
  private static boolean completedMatch(String glob, String image) {
    String test =
        "['" + image + "'].all(ref, " + imageReferences(glob).at("/1/expression").asText() + ")";
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          matchConstraints:
            resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}]
          validations: [{expression: %s}]
        """
            .formatted(TextNode.valueOf(test));
    Status status =
        PolicyEngine.create()
            .compile(Manifests.text(policy))
            .orElseThrow()
            .evaluate(Request.create(tree(NAMESPACE)))
            .results()
            .get(0)
            .status();
    assertThat(status).isIn(Status.PASS, Status.FAIL);
    return status == Status.PASS;
  }

  @Test
  void liftsSingleControlsOfPodSecurity() {
    String policy =
        Converted.policy(
            Converted.ruleText(
                "a", "Pod", "validate: {podSecurity: {level: baseline, version: latest}}"));
    Converted.documents(
            policy
                + exception(
                    "a", "  podSecurity: [{controlName: Privileged Containers, images: ['*']}]\n"))
        .admits(container("securityContext: {privileged: true}"))
        .objectsTo(
            container("securityContext: {privileged: true}").replace("web", "db"),
            container("securityContext: {procMount: Unmasked}"));
  }

  @Test
  void carriesAttestorsAndTheirCountOver() {
    Conversion conversion =
        rule(
                "Pod",
                """
            verifyImages:
            - imageReferences: ['corp.io/*']
              failureAction: Enforce
              mutateDigest: false
              attestors:
              - count: 1
                entries:
                - keys: {publicKeys: "%s", rekor: {ignoreTlog: true}}
                - keyless: {issuer: 'https://issuer.example', subject: 'https://git.example/corp/*'}
            """
                    .formatted(KEY))
            .conversion;
    assertThat(conversion.leftOut()).isEmpty();
    JsonNode spec = conversion.converted().get(0).get("spec");
    assertThat(spec.at("/validationActions/0").asText()).isEqualTo("Deny");
    assertThat(spec.at("/validationConfigurations"))
        .isEqualTo(tree("{mutateDigest: false, verifyDigest: true, required: true}"));
    assertThat(spec.at("/attestors/0/cosign/ctlog")).isEqualTo(tree("{insecureIgnoreTlog: true}"));
    assertThat(spec.at("/attestors/1/cosign/keyless/identities/0/subjectRegExp").asText())
        .isEqualTo("(?s)^https://git\\.example/corp/.*$");
    assertThat(spec.at("/validations/0/expression").asText())
        .contains("verifyImageSignatures(ref, [attestors.signer, attestors.signer2]) >= 1");
  }
}
