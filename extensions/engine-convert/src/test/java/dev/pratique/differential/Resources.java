package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;
import static dev.pratique.differential.Trees.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import java.util.List;
import java.util.Set;

/** Realistic resources, whole and damaged. They get their names from the batch. */
final class Resources {
  static final String CONTROLLERS =
      "Deployment StatefulSet DaemonSet ReplicaSet Job CronJob ReplicationController";

  private static final List<JsonNode> SAMPLES =
      Manifests.classpath("dev/pratique/differential/resources.yaml").read().stream()
          .map(Manifest::tree)
          .toList();

  private final Dice dice;
  private final Values values;

  Resources(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  ObjectNode any() {
    return dice.percent(40) ? pod() : dice.among(SAMPLES).deepCopy();
  }

  ObjectNode pod() {
    return SAMPLES.get(dice.below(2)).deepCopy();
  }

  /** Returns the Pod, or a controller that has it as its template. */
  ObjectNode workload(ObjectNode pod) {
    if (dice.percent(25)) {
      return pod;
    }
    String kind = dice.word(CONTROLLERS);
    ObjectNode spec = object("template", pod.deepCopy().retain("metadata", "spec"));
    return object(
        "apiVersion",
        kind.endsWith("Job") ? "batch/v1" : kind.endsWith("Controller") ? "v1" : "apps/v1",
        "kind",
        kind,
        "metadata",
        object("labels", dice.percent(50) ? object("app", "web") : object("team", "shop")),
        "spec",
        kind.equals("CronJob") ? object("jobTemplate", object("spec", spec)) : spec);
  }

  /** Returns a resource with two values of each sort, under {@code spec.a} and {@code spec.b}. */
  ObjectNode operands() {
    ObjectNode spec = object("a", object(), "b", object());
    for (JsonNode side : spec) {
      Trees.keys(Values.BY_SORT).forEach(sort -> ((ObjectNode) side).set(sort, values.of(sort)));
    }
    return object(
        "apiVersion", "example.com/v1", "kind", "Operands", "metadata", object(), "spec", spec);
  }

  /** Removes, empties or replaces up to {@code most} fields. */
  ObjectNode damaged(ObjectNode resource, int most) {
    ObjectNode result = resource;
    for (int i = dice.below(most + 1); i > 0; i--) {
      String pointer = dice.among(Trees.pointers(result));
      if (!Set.of("/apiVersion", "/kind", "/metadata").contains(pointer)) {
        JsonNode value = result.at(pointer);
        result =
            Trees.with(
                result,
                pointer,
                pointer.contains("/metadata")
                    ? Documented.METADATA_THAT_IS_NO_MAP_OF_TEXTS.avoidedBy(damageMetadata(value))
                    : damage(value));
      }
    }
    return result;
  }

  private JsonNode damageMetadata(JsonNode value) {
    return dice.percent(50)
        ? MissingNode.getInstance()
        : value.isObject() ? object() : values.of("text");
  }

  private JsonNode damage(JsonNode value) {
    return switch (dice.below(7)) {
      case 0, 1 -> MissingNode.getInstance();
      case 2 -> NullNode.getInstance();
      case 3 -> value.isArray() ? list() : value.isObject() ? object() : tree("");
      case 4 -> values.any();
      default -> value.isContainerNode() ? MissingNode.getInstance() : values.scalar();
    };
  }
}
