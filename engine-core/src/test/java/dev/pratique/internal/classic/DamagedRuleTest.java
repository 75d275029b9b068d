package dev.pratique.internal.classic;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Compilation;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However one rule of a policy is damaged, the compiler blames that rule, and the other runs. */
class DamagedRuleTest {
  private static final String POLICY =
      """
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: p}
      spec:
        background: false
        rules:
        - {name: sound, match: {resources: {kinds: [Service]}}, validate: {deny: {}}}
        - name: damaged
          match: {any: [{resources: {kinds: [Pod], operations: [CREATE], namespaceSelector: {matchExpressions: [{key: a, operator: Exists}]}}, subjects: [{kind: User, name: a}]}]}
          exclude: {resources: {namespaces: [a]}}
          preconditions: {any: [{key: a, operator: Equals, value: a}]}
          context:
          - {name: v, variable: {jmesPath: request.object, default: 1}}
          - {name: c, apiCall: {method: POST, service: {url: 'https://a', headers: [{key: a, value: b}]}, data: [{key: a, value: b}]}}
          reportProperties: {a: b}
          %s
      """;
  private static final List<JsonNode> DAMAGE =
      List.of(
          NullNode.getInstance(),
          IntNode.valueOf(7),
          TextNode.valueOf("{{ ( }}"),
          Json.array().add(1),
          Json.object().put("x", 1),
          Json.array().addNull());

  @ParameterizedTest
  @ValueSource(
      strings = {
        "validate: {message: m, failureActionOverrides: [{action: Audit, namespaces: [a]}], anyPattern: [{spec: {^(a): [{b: 1}]}}]}",
        "validate: {foreach: [{list: request.a, foreach: [{list: element, deny: {conditions: [{key: a, operator: AnyIn, value: [a]}]}}]}]}",
        "validate: {podSecurity: {level: baseline, version: latest, exclude: [{controlName: Sysctls}]}}",
        "validate: {assert: {object: {(a): 1}}}",
        "mutate: {foreach: [{list: request.a, order: Ascending, patchStrategicMerge: {spec: {a: [{(name): a, $patch: delete}]}}}]}",
        "mutate: {targets: [{apiVersion: v1, kind: Pod, selector: {matchLabels: {a: b}}}], patchesJson6902: '[{op: remove, path: /a}]'}",
        "generate: {foreach: [{list: request.a, namespace: a, cloneList: {namespace: b, kinds: [v1/Secret]}}]}"
      })
  void theSoundRuleRuns(String body) {
    JsonNode policy = Fixtures.yaml(POLICY.formatted(body));
    PolicyEngine engine = PolicyEngine.create();
    Request service = Request.create("{apiVersion: v1, kind: Service, metadata: {name: s}}");
    List<String> pointers = new ArrayList<>();
    policy.at("/spec/rules/1").properties().stream()
        .filter(field -> !field.getKey().equals("name"))
        .forEach(field -> collect(field.getValue(), "/spec/rules/1/" + field.getKey(), pointers));

    for (String pointer : pointers) {
      for (JsonNode damage : DAMAGE) {
        Compilation compiled =
            engine.compile(Manifests.text(with(policy, pointer, damage).toString()));

        assertThat(compiled.diagnostics())
            .as("%s = %s", pointer, damage)
            .allMatch(found -> found.rule().equals(Optional.of("damaged")));
        assertThat(compiled.policies().evaluate(service).results())
            .as("%s = %s", pointer, damage)
            .anyMatch(
                result -> result.rule().name().equals("sound") && result.status() == Status.FAIL);
      }
    }
  }

  @Test
  void theBrokenRuleIsAnErrorOnPodsAndTheirControllers() {
    PolicySet policies =
        PolicyEngine.create()
            .compile(Manifests.text(Fixtures.policy("Pod", "validate: {pattern: {a: '{{ ( }}'}}")))
            .policies();

    for (String type :
        List.of("apiVersion: v1, kind: Pod", "apiVersion: apps/v1, kind: Deployment")) {
      assertThat(policies.evaluate(Request.create("{" + type + ", metadata: {name: a}}")).results())
          .map(RuleResult::status)
          .containsExactly(Status.ERROR);
    }
  }

  private static void collect(JsonNode node, String pointer, List<String> pointers) {
    pointers.add(pointer);
    node.properties()
        .forEach(
            field -> collect(field.getValue(), Json.pointer(pointer, field.getKey()), pointers));
    for (int i = 0; node.isArray() && i < node.size(); i++) {
      collect(node.get(i), pointer + "/" + i, pointers);
    }
  }

  private static JsonNode with(JsonNode tree, String pointer, JsonNode value) {
    JsonNode copy = tree.deepCopy();
    int slash = pointer.lastIndexOf('/');
    JsonNode owner = copy.at(pointer.substring(0, slash));
    if (owner instanceof ArrayNode list) {
      list.set(Integer.parseInt(pointer.substring(slash + 1)), value);
    } else {
      ((ObjectNode) owner).set(pointer.substring(slash + 1), value);
    }
    return copy;
  }
}
