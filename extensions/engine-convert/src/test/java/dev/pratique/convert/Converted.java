package dev.pratique.convert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.source.InMemoryCluster;
import java.util.List;
import java.util.stream.Stream;

/** One policy beside its conversion, for tests that say what both have to decide. */
final class Converted {
  private static final EvaluationOptions ALL_PHASES =
      EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.values());

  final Conversion conversion;
  private final String classic;
  private String stored = "";

  private Converted(String classic) {
    this.classic = classic;
    this.conversion = Converter.create().convert(Manifests.text("policy.yaml", classic));
  }

  static Converted documents(String yaml) {
    return new Converted(yaml);
  }

  /** Takes the fields of a rule other than its name and match, on one line or indented as YAML. */
  static Converted rule(String kind, String body) {
    return documents(policy(ruleText("r", kind, body)));
  }

  static String ruleText(String name, String kind, String body) {
    String match =
        body.contains("match:") ? "" : "match: {any: [{resources: {kinds: [" + kind + "]}}]}\n";
    return "  - name: " + name + "\n" + (match + body).indent(4);
  }

  static String policy(String rules) {
    return "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: p}\nspec:\n  background: false\n  rules:\n"
        + rules;
  }

  static JsonNode tree(String yaml) {
    return Manifests.text(yaml).read().get(0).tree();
  }

  static String pod(String spec) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: "
        + spec
        + "}";
  }

  /** Returns a Pod whose one container has some more fields. */
  static String container(String fields) {
    return pod("{containers: [{name: app, image: 'nginx:1', " + fields + "}]}");
  }

  static String configMap(String data) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: "
        + data
        + "}";
  }

  Converted among(String resources) {
    stored = resources;
    return this;
  }

  String text() {
    return String.join("---\n", conversion.files().values());
  }

  /**
   * Returns what the written files decide, once that is known to be what the classic policy does.
   */
  Decision decide(Request request) {
    assertThat(conversion.leftOut()).isEmpty();
    PolicyEngine engine =
        PolicyEngine.builder().sources(InMemoryCluster.of(Manifests.text(stored))).build();
    Decision before =
        engine.compile(Manifests.text(classic)).orElseThrow().evaluate(request, ALL_PHASES);
    Decision after =
        engine.compile(Manifests.text(text())).orElseThrow().evaluate(request, ALL_PHASES);
    assertThat(after.allowed()).as(text()).isEqualTo(before.allowed());
    assertThat(objects(after)).as(text()).isEqualTo(objects(before));
    assertThat(after.patchedResource()).as(text()).isEqualTo(before.patchedResource());
    assertThat(written(after)).as(text()).isEqualTo(written(before));
    return after;
  }

  Decision decide(String resource) {
    return decide(Request.create(tree(resource)));
  }

  private static boolean objects(Decision decision) {
    return decision.problems().stream()
        .anyMatch(result -> result.rule().type() != Rule.Type.CLEANUP);
  }

  static List<JsonNode> written(Decision decision) {
    return decision.changes().stream()
        .map(change -> GeneratedLabels.removeFrom(change.desired()))
        .toList();
  }

  Converted admits(String... resources) {
    Stream.of(resources).forEach(each -> assertThat(decide(each).problems()).as(each).isEmpty());
    return this;
  }

  Converted objectsTo(String... resources) {
    Stream.of(resources).forEach(each -> assertThat(decide(each).problems()).as(each).isNotEmpty());
    return this;
  }

  Converted patches(String resource, String pointer, String expected) {
    assertThat(decide(resource).patchedResource().at(pointer))
        .isEqualTo(tree("value: " + expected).get("value"));
    return this;
  }
}
