package dev.pratique.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class StoredPolicyChecksTest {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: p}
      spec:
        rules:
          - name: settings
            match: {any: [{resources: {kinds: [Namespace]}}]}
            generate: {synchronize: true, apiVersion: v1, kind: ConfigMap, name: target, namespace: shop, data: {data: {a: b}}}
          - name: no-secrets
            match: {any: [{resources: {kinds: [Secret]}}]}
            validate: {failureAction: Enforce, pattern: {type: Opaque}}
      """;

  private final PolicyEngine engine = PolicyEngine.create();

  private List<String> edit(String earlier, String from, String to) {
    Function<String, Policy> compiled =
        text -> engine.compile(Manifests.text(text)).orElseThrow().policies().get(0);
    return compiled.apply(earlier.replace(from, to)).checkEditOf(compiled.apply(earlier)).stream()
        .map(it -> (it.isError() ? "error: " : "warning: ") + it.message())
        .toList();
  }

  @Test
  void aSynchronizedRuleKeepsItsNameAndTriggers() {
    assertThat(edit(POLICY, "name: settings", "name: renamed"))
        .singleElement()
        .asString()
        .startsWith("error: changes of immutable");
    assertThat(edit(POLICY, "[Namespace]", "[Service]"))
        .singleElement()
        .asString()
        .startsWith("error: changes of immutable");
    assertThat(edit(POLICY, "name: target", "name: other"))
        .singleElement()
        .asString()
        .startsWith("warning: no synchronization");
    assertThat(edit(POLICY, "{a: b}", "{a: c}")).isEmpty();
    assertThat(edit(POLICY, "synchronize: true", "synchronize: false")).isEmpty();
    assertThat(
            edit(
                POLICY.replace("synchronize: true", "synchronize: false"),
                "[Namespace]",
                "[Service]"))
        .isEmpty();
  }

  @Test
  void aTreeThatNestsTooDeeplyIsAnErrorInItsRule() {
    JsonNode policy = Manifests.text(POLICY).read().get(0).tree().deepCopy();
    ObjectNode level = (ObjectNode) policy.at("/spec/rules/1/validate/pattern");
    for (int i = 0; i < 300; i++) {
      level = level.putObject("a");
    }

    assertThat(engine.compile(Manifests.trees(List.of(policy))).diagnostics())
        .filteredOn(Diagnostic::isError)
        .singleElement()
        .satisfies(it -> assertThat(it.message()).endsWith("(limit: depth)"))
        .satisfies(it -> assertThat(it.rule()).contains("no-secrets"));
  }

  @Test
  void everyKindThatKyvernoDeprecatedSaysSo() {
    assertThat(engine.deprecation("kyverno.io", "PolicyException").orElseThrow())
        .startsWith("PolicyException (kyverno.io) is deprecated");
    assertThat(engine.deprecation("kyverno.io", "GlobalContextEntry")).isEmpty();
  }
}
