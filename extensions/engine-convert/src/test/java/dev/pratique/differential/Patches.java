package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;
import static dev.pratique.differential.Trees.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Strategic merges and JSON Patches, made from a sample. */
final class Patches {
  static final Map<String, String> MERGE_KEYS =
      Map.of(
          "containers",
          "name",
          "initContainers",
          "name",
          "env",
          "name",
          "volumes",
          "name",
          "imagePullSecrets",
          "name",
          "volumeMounts",
          "mountPath",
          "ports",
          "containerPort");

  private final Dice dice;
  private final Values values;

  Patches(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  static String mergeKey(String name, JsonNode list) {
    return name.equals("ports") && list.findValue("targetPort") != null
        ? "port"
        : MERGE_KEYS.get(name);
  }

  ObjectNode merge(JsonNode sample) {
    JsonNode body = ((ObjectNode) sample.deepCopy()).without(List.of("apiVersion", "kind"));
    return object("patchStrategicMerge", map("", body, true));
  }

  private ObjectNode map(String name, JsonNode sample, boolean anchors) {
    ObjectNode patch = object();
    boolean textOnly = Set.of("labels", "annotations").contains(name);
    for (String key : dice.some(2, Trees.keys(sample))) {
      JsonNode value = sample.get(key);
      if (anchors && value.isValueNode() && dice.percent(25)) {
        patch.set(
            dice.word("(%s) (%s) <(%s)").formatted(key),
            textOnly ? tree(condition(value).asText()) : condition(value));
      } else if (anchors && !name.isEmpty() && dice.percent(20)) {
        patch.set("+(" + key + ")", textOnly ? text() : like(key, value, false));
      } else if (!name.isEmpty() && !textOnly && dice.percent(6)) {
        patch.putNull(key);
      } else {
        patch.set(key, textOnly ? text() : like(key, value, anchors));
      }
    }
    if (!Set.of("", "metadata").contains(name) && dice.percent(35)) {
      patch.set(
          anchors && dice.percent(40) ? "+(added)" : "added", textOnly ? text() : values.any());
    }
    if (!anchors && !Set.of("", "metadata").contains(name) && dice.percent(4)) {
      patch.put("$patch", dice.word("replace delete"));
    }
    return patch;
  }

  private JsonNode condition(JsonNode sample) {
    JsonNode condition = new Patterns(dice).scalar(sample);
    // A reference that leads nowhere would cost all the rules of the policy.
    return dice.percent(50) || condition.asText().contains("$(")
        ? tree(dice.word("* ?*"))
        : condition;
  }

  private JsonNode text() {
    return dice.percent(25)
        ? tree(
            dice.word(
                "{{request.object.kind}} in-{{request.namespace}} {{request.object.metadata.labels.app}}"))
        : values.of(dice.word("text numeral quantity"));
  }

  private JsonNode like(String name, JsonNode sample, boolean anchors) {
    if (sample.isObject()) {
      return map(name, sample, anchors);
    }
    if (!sample.isArray()) {
      return name.equals("image")
          ? tree(dice.word("shop/web:2 other"))
          : dice.percent(30) ? sample : dice.percent(50) ? text() : values.scalar();
    }
    String key = mergeKey(name, sample);
    if (key == null || sample.isEmpty()) {
      return dice.several(
          0,
          2,
          () ->
              like(
                  "element",
                  dice.element(sample),
                  Documented.ANCHORS_IN_A_LIST_NOT_MERGED_BY_NAME.avoidedBy(false)));
    }
    ArrayNode elements = list();
    if (anchors && key.equals("name") && dice.percent(50)) {
      elements.add(anchoredElement(dice.element(sample)));
    } else {
      elements.add(element(key, dice.element(sample), dice.percent(30)));
    }
    return dice.percent(15) ? elements.add(element(key, dice.element(sample), true)) : elements;
  }

  private ObjectNode anchoredElement(JsonNode sample) {
    ObjectNode element = map("element", sample, false).without(List.of("name", "$patch"));
    String key = sample.has("image") && dice.percent(40) ? "image" : "name";
    element.remove(key);
    return element.set(dice.word("(%s) (%s) <(%s)").formatted(key), condition(sample.get(key)));
  }

  private ObjectNode element(String key, JsonNode sample, boolean isNew) {
    ObjectNode element = map("element", sample, false).without("$patch");
    JsonNode value = sample.get(key);
    element.set(
        key,
        !isNew
            ? value
            : value.isNumber() ? tree(7000 + dice.below(999)) : tree("new" + dice.below(999)));
    if (sample.has("protocol")) {
      element.set("protocol", sample.get("protocol"));
    }
    return dice.percent(8) ? element.retain(key, "protocol").put("$patch", "delete") : element;
  }

  ObjectNode operations(JsonNode sample, String prefix) {
    ArrayNode operations = dice.several(1, 3, () -> operation(sample, prefix));
    return object(
        "patchesJson6902", dice.percent(50) ? operations.toString() : Manifests.toYaml(operations));
  }

  private ObjectNode operation(JsonNode sample, String prefix) {
    String op = dice.word("add add add replace replace remove remove copy move test");
    String pointer = pointer(sample);
    ObjectNode operation = object("op", op, "path", prefix + pointer);
    return switch (op) {
      case "remove" -> operation;
      case "copy", "move" -> operation.put("from", prefix + pointer(sample));
      case "test" -> {
        JsonNode value = sample.at(pointer).isMissingNode() ? values.any() : sample.at(pointer);
        // Damage may put a null in any list of the resource.
        yield Documented.A_TEST_OF_A_LIST_WITH_NULL.avoidedBy(
            Trees.nodes(value).anyMatch(JsonNode::isArray)
                ? operation.put("value", "other")
                : operation.set("value", value));
      }
      default ->
          operation.set(
              "value", pointer.startsWith("/metadata") || dice.percent(20) ? text() : values.any());
    };
  }

  private String pointer(JsonNode sample) {
    String pointer =
        dice.among(
            Trees.pointers(sample).stream()
                .filter(found -> !found.matches("/apiVersion|/kind|/metadata(/\\w+)?"))
                .toList());
    JsonNode found = sample.at(pointer);
    if (found.isValueNode() ? dice.percent(95) : dice.percent(30)) {
      return pointer;
    }
    return pointer
        + dice.word(
            found.isArray()
                ? "/- /- /0 /1 /-1 /5 /name"
                : "/added /added /added/deep /added/- /added/0 /a~1b");
  }
}
