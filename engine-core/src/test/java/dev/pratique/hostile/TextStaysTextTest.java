package dev.pratique.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.Lookup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Sends markup in a resource down every path that a value can take through a rule. */
class TextStaysTextTest {
  private static final List<String> MARKUP =
      List.of(
          "{{ secret.data.key }}",
          "{{- secret.data.key }}",
          "\\{{ secret.data.key }}",
          "}}{{secret.data.key}}{{",
          "$(../../secret)",
          "x', secret.data.key, 'y",
          "x\", secret.data.key, \"y",
          "x`, secret.data.key, `y",
          "x\\",
          "\uFFFF\uE0000\uE000",
          "x\n- {op: remove, path: /spec}");

  // `wrapped` and the ConfigMap `templates` have variables of their own, which are expanded.
  private static final String CONTEXT =
      """
      context:
      - {name: secret, configMap: {name: secret, namespace: vault}}
      - {name: templates, configMap: {name: templates, namespace: vault}}
      - {name: wrapped, variable: {value: '\\{{ LABEL }}'}}
      - {name: copied, variable: {value: '{{ LABEL }}'}}
      - {name: mixed, variable: {value: {own: '\\{{ request.operation }}', sent: '{{ LABEL }}'}}}
      - {name: searched, variable: {jmesPath: LABEL}}
      - {name: spliced, variable: {value: {}, jmesPath: "'{{ LABEL }}'"}}
      - {name: defaulted, variable: {jmesPath: request.object.none, default: '{{ LABEL }}'}}
      - {name: sentMap, configMap: {name: 'sent-{{ request.namespace }}', namespace: shop}}
      - {name: reply, apiCall: {urlPath: /api/v1/sent}}
      preconditions: {all: [{key: 'x{{ wrapped }}', operator: NotEquals, value: ''}]}
      """;

  private static final List<String> VALUES =
      List.of(
          "LABEL",
          "request.object.metadata.annotations.a",
          "request.object.metadata.name",
          "keys(request.object.spec.map)[0]",
          "copied",
          "mixed.sent",
          "searched",
          "spliced",
          "defaulted",
          "sentMap.data.key",
          "reply.key",
          "join('', [LABEL, ''])",
          "parse_json(to_string([LABEL]))[0]",
          "['{{ LABEL }}'][0]",
          "`\"{{ LABEL }}\"`");

  /** Each rule shows VALUE in its decision, or fails if it is what was sent. */
  private static final List<String> RULES =
      """
      validate: {message: VALUE, deny: {}}
      validate: {message: 'x', deny: {conditions: {any: [{key: 1, operator: Equals, value: 1, message: VALUE}]}}}
      validate: {message: VALUE, pattern: {kind: VALUE}}
      validate: {message: VALUE, anyPattern: [{spec: {VALUE: a}}]}
      validate: {message: '{{ LABEL }}', deny: {conditions: {all: [{key: [VALUE], operator: AllIn, value: '{{ request.object.spec.list }}'}]}}}
      validate: {foreach: [{list: request.object.spec.list, deny: {conditions: {any: [{key: '{{ element }}', operator: Equals, value: VALUE, message: '{{ element }}'}]}}}]}
      mutate: {patchStrategicMerge: {spec: {value: VALUE}}}
      mutate: {patchStrategicMerge: {spec: {more: {VALUE: a}}}}
      mutate: {patchesJson6902: QUOTED}
      mutate: {foreach: [{list: request.object.spec.list, context: [{name: inner, variable: {value: ['{{ element }}', VALUE]}}], patchStrategicMerge: {spec: {value: '{{ inner }}'}}}]}
      generate: {apiVersion: v1, kind: ConfigMap, name: c, namespace: shop, data: {data: {a: VALUE}}}
      generate: {foreach: [{list: request.object.spec.list, apiVersion: v1, kind: ConfigMap, name: c, namespace: shop, data: {data: {'{{ element }}': VALUE}}}]}
      """
          .lines()
          .toList();

  private final List<String> read = new ArrayList<>();

  @TestFactory
  Stream<DynamicTest> markupIsNeverEvaluated() {
    return RULES.stream().map(rule -> dynamicTest(rule, () -> sendEverythingThrough(rule)));
  }

  private void sendEverythingThrough(String rule) {
    for (String value : VALUES) {
      String variable = "{{ " + value + " }}";
      String patch = "- op: add\n  path: /spec/value\n  value: '" + variable + "'";
      String filled = rule.replace("VALUE", quoted(variable)).replace("QUOTED", quoted(patch));
      for (String markup : MARKUP) {
        Decision decision = decide(filled, markup);

        assertThat(decision.results().get(0).status())
            .as("%s in %s: %s", markup, value, decision.results())
            .isIn(Status.PASS, Status.FAIL);
        assertThat(shown(decision)).as("%s in %s", markup, value).contains(markup);
        assertThat(decision.patchedResource().at("/spec/list")).hasSize(1);
        assertThat(read).as("%s in %s", markup, value).doesNotContain("secret");
      }
    }
  }

  @Test
  void theAuthorsVariablesAreExpandedButNotWhatTheyGive() {
    for (String markup : MARKUP) {
      Decision decision =
          decide(
              "validate: {message: '<{{ wrapped }}|{{ templates.data.key }}>', deny: {}}", markup);
      assertThat(shown(decision)).startsWith("<" + markup + "|" + markup + ">");
    }
    assertThat(read).doesNotContain("secret");

    assertThat(shown(decide("validate: {message: '{{ secret.data.key }}', deny: {}}", "")))
        .startsWith("hidden");
    assertThat(read).contains("secret");
  }

  @Test
  void aValueIsNoExpression() {
    for (String rule :
        List.of(
            "validate: {deny: {conditions: {any: [{key: '{{ {{ LABEL }} }}', operator: Equals, value: a}]}}}",
            "validate: {foreach: [{list: '[{{ LABEL }}]', deny: {}}]}",
            "mutate: {foreach: [{list: '{{ LABEL }}', patchStrategicMerge: {a: '{{ element }}'}}]}")) {
      assertThat(decide(rule, "secret.data.key").results())
          .as(rule)
          .noneMatch(result -> result.status() == Status.PASS);
    }
    assertThat(read).doesNotContain("secret");
  }

  private Decision decide(String rule, String markup) {
    JsonNode sent = Json.object().put("key", markup);
    PolicyEngine engine =
        PolicyEngine.builder()
            .configMaps((namespace, name, deadline) -> Lookup.found(configMap(name, markup)))
            .apiCalls((call, deadline) -> Lookup.found(sent))
            .build();
    ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
    ObjectNode metadata = pod.putObject("metadata").put("name", markup).put("namespace", "shop");
    metadata.putObject("labels").put("a", markup);
    metadata.putObject("annotations").put("a", markup);
    ObjectNode spec = pod.putObject("spec");
    spec.putObject("map").put(markup, "a");
    spec.putArray("list").add(markup);
    String fields = (CONTEXT + rule).replace("LABEL", "request.object.metadata.labels.a");
    return Fixtures.compile(engine, Fixtures.policy("Pod", fields))
        .evaluate(
            Request.create(pod),
            EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values()));
  }

  private JsonNode configMap(String name, String markup) {
    read.add(name);
    String value =
        switch (name) {
          case "secret" -> "hidden";
          case "templates" -> "{{ request.object.metadata.labels.a }}";
          default -> markup;
        };
    return Json.object().set("data", Json.object().put("key", value));
  }

  private static String shown(Decision decision) {
    StringBuilder shown = new StringBuilder(decision.results().get(0).message());
    addTexts(decision.patch(), shown);
    decision.changes().forEach(change -> addTexts(change.desired().path("data"), shown));
    return shown.toString();
  }

  private static void addTexts(JsonNode tree, StringBuilder texts) {
    texts.append(tree.asText());
    tree.fieldNames().forEachRemaining(texts::append);
    tree.forEach(child -> addTexts(child, texts));
  }

  private static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }
}
