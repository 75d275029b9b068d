package dev.pratique.cel.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Request;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Makes random Pods, and the parts of policies about them. {@code -Ddifferential.seed} picks them,
 * and {@code -Ddifferential.rounds} says how many batches there are on each topic.
 */
final class Cases {
  static final long SEED = Long.getLong("differential.seed", 1);
  static final int ROUNDS = Integer.getInteger("differential.rounds", 1);

  private final Random random;
  private final Grammar grammar;
  private final String peer;

  /** Takes the grammar's word for the program that is compared with. */
  Cases(String topic, String peer) {
    this.random = new Random(SEED * 31 + topic.hashCode());
    this.grammar = new Grammar(random);
    this.peer = peer;
  }

  static ObjectNode yaml(String text, Object... arguments) {
    return Request.payload(String.format(Locale.ROOT, text, arguments)).resource().deepCopy();
  }

  static ObjectNode document(String apiVersion, String kind, String name, JsonNode spec) {
    return yaml("{apiVersion: %s, kind: %s, metadata: {name: %s}}", apiVersion, kind, name)
        .set("spec", spec);
  }

  static JsonNode named(JsonNode resource, String name) {
    return Json.with(resource, List.of("metadata", "name"), TextNode.valueOf(name));
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  String of(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  String expression(String type) {
    return grammar.next(type, peer);
  }

  ObjectNode pod(String name) {
    String app = container("app");
    return yaml(
        "{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: default, %s %s}, spec: {automountServiceAccountToken: false, %s %s %s containers: [%s]}}",
        name,
        of(
            "",
            "labels: {tier: front},",
            "labels: {tier: back, a.io/team: red},",
            "labels: {tier: front, a.io/team: '12'},"),
        of("", "annotations: {note: 'a,b'},", "annotations: {note: front, other: é},"),
        of("", "hostPID: true,"),
        of("", "securityContext: {runAsNonRoot: true, runAsUser: 1000},"),
        of("", "initContainers: [" + container("init") + "],"),
        of(
            app,
            app + ", " + container("log"),
            container("log") + ", " + container("cache") + ", " + app));
  }

  private String container(String name) {
    return "{%s %s %s %s %s name: %s, image: '%s'}"
        .formatted(
            of("", "args: [serve, front],"),
            of("", "env: [{name: FIRST, value: a}, {name: MODE, value: b}],"),
            of(
                "",
                "securityContext: {privileged: true},",
                "securityContext: {readOnlyRootFilesystem: true},"),
            of(
                "",
                "resources: {limits: {memory: 512Mi}},",
                "resources: {limits: {memory: 3Gi, cpu: 250m}},"),
            name.equals("app")
                ? of(
                    "",
                    "ports: [{containerPort: 80, protocol: TCP}],",
                    "ports: [{containerPort: 8080, protocol: TCP}],")
                : "",
            name,
            of("app:1", "reg.test/team/app:latest", "web"));
  }

  /**
   * Returns what all kinds have in their spec, for the Pod of one name or, if that is empty, for
   * all.
   */
  ObjectNode common(String podName) {
    ObjectNode spec =
        yaml(
            "{matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], %s}]}}",
            podName.isEmpty() ? "" : "resourceNames: [" + podName + "]");
    spec.putArray("variables")
        .add(entry("flag", expression("B")))
        .add(entry("count", expression("I")))
        .add(entry("text", expression("S")));
    return spec;
  }

  ArrayNode conditions() {
    ArrayNode conditions = Json.array().add(entry("first", expression("B")));
    return percent(40) ? conditions.add(entry("second", expression("B"))) : conditions;
  }

  ArrayNode validations() {
    ArrayNode validations = Json.array();
    for (int i = random.nextInt(3); i >= 0; i--) {
      ObjectNode validation =
          validations.addObject().put("expression", withVariables("VALIDATION"));
      if (percent(50)) {
        validation.put("message", "broken " + i);
      }
      if (percent(50)) {
        validation.put("messageExpression", withVariables("S"));
      }
    }
    return validations;
  }

  ArrayNode mutations() {
    ArrayNode mutations = Json.array();
    for (int i = random.nextInt(3) / 2; i >= 0; i--) {
      boolean isPatch = percent(50);
      mutations
          .addObject()
          .put("patchType", isPatch ? "JSONPatch" : "ApplyConfiguration")
          .putObject(isPatch ? "jsonPatch" : "applyConfiguration")
          .put("expression", withVariables(isPatch ? "PATCH" : "CONFIGURATION"));
    }
    return mutations;
  }

  String withVariables(String type) {
    return grammar.next(type, "v " + peer);
  }

  static ObjectNode entry(String name, String expression) {
    return Json.object().put("name", name).put("expression", expression);
  }
}
