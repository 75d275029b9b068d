package dev.pratique.internal.classic.mutate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.Fixtures;
import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops edit long lists and large maps in place, which no result may show. */
class LongListsTest {
  private static final List<String> ELEMENTS =
      List.of(
          "{name: '{{element}}', image: new}",
          "{name: 'new-{{element}}'}",
          "{name: '{{element}}', $patch: delete}",
          "{name: '{{element}}', $patch: replace, tty: true}",
          "{(name): '{{element}}', +(tty): true}",
          "{(name): '{{element}}', $patch: delete}",
          "{(image): 'i-{{element}}', image: i-c1}",
          "{(image): i-c1, workingDir: '{{element}}'}",
          "{(name): '{{element}}*', stdin: true}",
          "{name: c0, env: [{name: '{{element}}', value: v}]}",
          "{name: c0, ports: [{containerPort: 8{{elementIndex}}, protocol: UDP}]}",
          "{(name): c0, env: [{(name): '{{element}}', value: w}]}");

  private static ObjectNode pod(int containers) {
    ObjectNode pod = (ObjectNode) Fixtures.pod("{}").deepCopy();
    for (String list : List.of("containers", "initContainers")) {
      ArrayNode all = pod.withObject("/spec").putArray(list);
      for (int i = 0; i < containers; i++) {
        all.addObject().put("name", "c" + i).put("image", "i-c" + i % 7);
      }
      ArrayNode env = ((ObjectNode) all.get(0)).putArray("env");
      for (int i = 0; i < containers; i++) {
        env.addObject().put("name", "c" + i);
      }
    }
    for (int i = 0; i < containers; i++) {
      pod.withObject("/spec/nodeSelector").put("c" + i, "old");
    }
    return pod;
  }

  private static JsonNode looped(String patch, List<String> names, JsonNode resource) {
    String rule = "mutate: {foreach: [{list: '%s', order: Ascending, %s}]}";
    Decision decision =
        Fixtures.decide(rule.formatted("`" + Json.array(names) + "`", patch), resource);
    assertThat(decision.results()).noneMatch(result -> result.status() == Status.ERROR);
    return decision.patchedResource();
  }

  @Test
  void aLoopGivesWhatItsTurnsGiveOneByOne() {
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      String patch =
          "patchStrategicMerge: {spec: {nodeSelector: {'{{element}}': %s}, %s: [%s, %s]}}"
              .formatted(
                  random.nextBoolean() ? "null" : "new",
                  random.nextBoolean() ? "containers" : "initContainers",
                  ELEMENTS.get(random.nextInt(ELEMENTS.size())),
                  ELEMENTS.get(random.nextInt(ELEMENTS.size())))
              .replace("8{{elementIndex}}", "'{{length(element)}}'");
      List<String> names = random.ints(8, 0, 50).mapToObj(i -> "c" + i).toList();
      JsonNode expected = pod(40);
      for (String name : names) {
        expected = Fixtures.yaml(looped(patch, List.of(name), expected).toString());
      }
      JsonNode pod = pod(40);
      assertThat(looped(patch, names, pod)).as(patch).hasToString(expected.toString());
      assertThat(pod).isEqualTo(pod(40));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "patchStrategicMerge: {spec: {containers: [{name: '{{element.name}}', tty: true}]}}",
        "patchStrategicMerge: {spec: {initContainers: [{(name): '{{element.name}}', tty: true}]}}",
        "patchStrategicMerge: {spec: {initContainers: [{name: c0, env: [{name: '{{element.name}}', value: v}]}]}}",
        "patchStrategicMerge: {spec: {nodeSelector: {'{{element.name}}': new}}}",
        "patchesJson6902: '[{op: add, path: \"/spec/containers/{{elementIndex}}/tty\", value: true}]'",
        "foreach: [{list: element.name, patchesJson6902: '[{op: add, path: /spec/containers/-, value: {}}]'}]"
      })
  void theStepsOfALoopGrowWithItsElementsAlone(String patch) {
    int containers = 2_000;
    PolicyEngine engine =
        PolicyEngine.builder().limits(Limits.defaults().withSteps(100L * containers)).build();
    String rule = "mutate: {foreach: [{list: request.object.spec.containers, " + patch + "}]}";
    Decision decision =
        Fixtures.compile(engine, Fixtures.policy("Pod", rule))
            .evaluate(Request.create(pod(containers)));
    assertThat(decision.results()).extracting(RuleResult::status).containsExactly(Status.PASS);
  }

  @Test
  void eachOfManyPoliciesSeesJustTheKeysBeforeIt() {
    StringBuilder policies = new StringBuilder();
    for (int i = 0; i < 100; i++) {
      String rule =
          i % 2 == 0
              ? "mutate: {patchStrategicMerge: {spec: {nodeSelector: {n%d: x, c%<d: null}}}}"
              : "mutate: {patchesJson6902: '[{op: add, path: /spec/nodeSelector/n%d, value: x}]'}";
      policies.append(
          "---\n" + Fixtures.policy("Pod", rule.formatted(i)).replace(": p}", ": p" + i + "}"));
    }
    Decision decision = Fixtures.compile(policies.toString()).evaluate(Request.create(pod(100)));
    assertThat(decision.patchedResource().at("/spec/nodeSelector")).hasSize(150);
    assertThat(decision.patch()).hasSize(150);
  }
}
