package dev.pratique.convert;

import static dev.pratique.convert.Converted.policy;
import static dev.pratique.convert.Converted.ruleText;
import static dev.pratique.convert.Converted.tree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import org.junit.jupiter.api.Test;

class LeftOutTest {
  private static final String BY_ROLE =
      "match: {any: [{resources: {kinds: [Pod]}, clusterRoles: [edit]}]}\nvalidate: {deny: {}}";

  @Test
  void keepsARuleThatHasNoCounterpartAndSaysWhy() {
    String exception =
        "---\n{apiVersion: kyverno.io/v2, kind: PolicyException, metadata: {name: e}, spec: {exceptions: [{policyName: p, ruleNames: [b]}], match: {any: [{resources: {kinds: [Pod]}}]}}}";
    Conversion conversion =
        Converted.documents(
                policy(
                        ruleText("a", "ConfigMap", "validate: {deny: {}}")
                            + ruleText("b", "", BY_ROLE))
                    + exception)
            .conversion;

    assertThat(conversion.leftOut())
        .singleElement()
        .asString()
        .startsWith("policy.yaml:11:")
        .contains(
            "p/b is left out: the CEL kinds do not know which roles", "(help: name the users");
    assertThat(conversion.files())
        .containsOnlyKeys("p.yaml", "p.classic.yaml", "_classic.exceptions.yaml");
    assertThat(conversion.remaining().get(0).at("/spec/rules").findValuesAsText("name"))
        .containsExactly("b");
    assertThat(conversion.converted().get(0).at("/metadata/name").asText()).isEqualTo("p-a");
  }

  @Test
  void doesNotSwitchAutogenOnForWhatRemains() {
    String named = "match: {any: [{resources: {kinds: [Pod], names: [a]}}]}\nvalidate: {deny: {}}";
    Conversion conversion =
        Converted.documents(policy(ruleText("a", "", named) + ruleText("b", "", BY_ROLE)))
            .conversion;
    assertThat(conversion.remaining().get(0).at("/metadata/annotations"))
        .isEqualTo(tree("{pod-policies.kyverno.io/autogen-controllers: none}"));
  }

  @Test
  void doesNotPutAMisspeltKindIntoForce() {
    assertThat(Converted.rule("ConfigMap, pod", "validate: {deny: {}}").conversion.leftOut())
        .singleElement()
        .asString()
        .contains("`pod` matches no resource", "write `Pod`");
  }

  @Test
  void keepsARuleWhoseEmptyAnyMeansOtherThingsToPodsAndControllers() {
    String rule =
        "validate: {deny: {conditions: {any: [], all: [{key: '{{ request.object.spec.containers }}', operator: Equals, value: [{name: a, image: b}]}]}}}";
    assertThat(Converted.rule("Pod", rule).conversion.leftOut())
        .singleElement()
        .asString()
        .contains("an empty `any`");
  }

  @Test
  void withdrawsARuleThatItsCheckFindsToDiffer() {
    // The classic rule needs its variable even where it adds nothing.
    Conversion conversion =
        Converted.rule(
                "ConfigMap",
                "mutate: {patchStrategicMerge: {data: {+(a): '{{ request.object.data.b }}'}}}")
            .conversion;
    assertThat(conversion.converted()).isEmpty();
    LeftOutRule rule = conversion.leftOut().get(0);
    assertThat(rule.reason()).contains("the rule gives `error", "its conversion no objection");
    assertThat(rule.resource().orElseThrow().get("data").fieldNames())
        .toIterable()
        .containsExactly("a");
  }

  @Test
  void withdrawsARuleThatDiffersOnAGivenResource() {
    Manifests policy =
        Manifests.text(
            policy(ruleText("r", "Widget", "validate: {pattern: {spec: {size: small}}}")));
    Manifests widget =
        Manifests.text(
            "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: [small]}}");
    assertThat(Converter.create().convert(policy).leftOut()).isEmpty();
    assertThat(Converter.create().withResources(widget).convert(policy).leftOut()).hasSize(1);
  }

  @Test
  void hidesTheValuesOfASecretThatDiffers() {
    Manifests policy =
        Manifests.text(
            policy(
                ruleText(
                    "r",
                    "Secret",
                    "validate: {message: '{{ request.object.data.key }}', pattern: {extra: small}}")));
    Manifests secret =
        Manifests.text(
            "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {key: aHVudGVy}, extra: [small]}");
    LeftOutRule rule = Converter.create().withResources(secret).convert(policy).leftOut().get(0);
    assertThat(rule + " " + rule.resource().orElseThrow())
        .contains("<hidden>")
        .doesNotContain("aHVudGVy");
  }

  @Test
  void refusesLoopsThatAreNestedTooDeeply() {
    String pattern = "{" + "a: [{(b): 1, ".repeat(18) + "c: d" + "}]".repeat(18) + "}";
    assertThat(
            Converted.rule("Widget", "validate: {pattern: " + pattern + "}").conversion.leftOut())
        .singleElement()
        .asString()
        .contains("nested so deeply");
  }

  @Test
  void leavesLoopsThatShareAVariableOfTheResource() {
    String loop =
        "{list: request.object.spec.%s, patchesJson6902: '[{op: add, path: /spec/hostname, value: \"{{ before }}\"}]'}";
    String rule =
        "context: [{name: before, variable: {jmesPath: \"request.object.spec.hostname || 'a'\"}}]\nmutate: {foreach: ["
            + loop.formatted("containers")
            + ", "
            + loop.formatted("volumes")
            + "]}";
    assertThat(Converted.rule("Pod", rule).conversion.leftOut())
        .singleElement()
        .asString()
        .contains("anew for each mutation");
  }

  @Test
  void leavesAnInvalidPolicyAsItIs() {
    Conversion conversion = Converted.rule("Pod", "validate: {patern: {}}").conversion;
    assertThat(conversion.leftOut()).singleElement().asString().contains("is invalid");
    assertThat(conversion.files()).containsOnlyKeys("p.classic.yaml");
  }

  @Test
  void takesThePluralOfACustomKindFromItsDefinition() {
    String definition =
        """
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: flock.example.com}
        spec: {group: example.com, scope: Namespaced, names: {kind: Goose, plural: flock}, versions: [{name: v1, served: true}]}
        """;
    String policy = policy(ruleText("r", "Goose", "validate: {deny: {}}"));
    assertThat(Converted.documents(policy).conversion.notes().keySet())
        .anyMatch(note -> note.startsWith("The plural of Goose"));
    assertThat(Converted.documents(policy + definition).text()).contains("resources: [flock]");
  }
}
