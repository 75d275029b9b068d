package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;
import static dev.pratique.differential.Trees.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The bodies of rules: everything but the name and the match. */
final class Rules {
  static final String NEVER_SHOWN = "never";

  private static final List<String> POD_LISTS =
      List.of(
          "/spec/containers",
          "/spec/containers",
          "/spec/volumes",
          "/spec/containers/0/ports",
          "/spec/containers/0/env");

  private final Dice dice;
  private final Values values;
  private final Expressions expressions;
  private final Conditions conditions;
  private final Patterns patterns;
  private final Patches patches;

  Rules(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
    this.expressions = new Expressions(dice);
    this.conditions = new Conditions(dice);
    this.patterns = new Patterns(dice);
    this.patches = new Patches(dice);
  }

  ObjectNode pattern(JsonNode sample) {
    return guarded(validate(patterns.check(sample)), "request.object", sample);
  }

  ObjectNode comparison() {
    return object(
        "validate",
        object("deny", object("conditions", object("all", list(conditions.overOperands())))));
  }

  ObjectNode deny(JsonNode sample) {
    return guarded(validate(denial("request.object", sample)), "request.object", sample);
  }

  private ObjectNode denial(String root, JsonNode sample) {
    return object(
        "deny", object("conditions", conditions.group(() -> conditions.overField(root, sample))));
  }

  /** Returns a rule that fails with the value of an expression, or has an error if it has none. */
  ObjectNode showing(String expression) {
    String variable = "is {{ " + expression + " }}";
    ObjectNode always = object("key", variable, "operator", "NotEquals", "value", NEVER_SHOWN);
    return object(
        "validate",
        object(
            "message",
            variable + ", {{ to_string([" + expression + "]) }}",
            "deny",
            object("conditions", object("all", list(always)))));
  }

  /** Shows one of the variables that every rule has. */
  ObjectNode builtIn() {
    String image =
        "images."
            + dice.word("containers.web containers.proxy containers.agent initContainers.setup");
    return showing(
        dice.percent(70)
            ? image
                + dice.of(
                    "",
                    ".tag",
                    ".registry",
                    ".path",
                    ".name",
                    ".digest",
                    ".reference",
                    ".referenceWithTag",
                    ".jsonPointer")
            : dice.of(
                "images.containers || 'none'",
                "sort(images.containers.*.name)",
                "request.operation",
                "request.namespace",
                "request.object.metadata"));
  }

  /** Shows the last of a few context entries, which may read each other. */
  ObjectNode context() {
    ArrayNode entries = list();
    String name = "";
    for (int i = dice.below(3); i >= 0; i--) {
      String earlier = name;
      name = "entry" + i;
      entries.add(object("name", name, "variable", variable(earlier)));
    }
    return showing(name + dice.of("", "", "", ".app", "[0]", " || 'none'")).set("context", entries);
  }

  private ObjectNode variable(String earlier) {
    String source =
        !earlier.isEmpty() && dice.percent(70) ? earlier : expressions.expression(dice.below(2));
    ObjectNode variable =
        switch (dice.below(7)) {
          case 0 -> object("value", values.of(values.anySort()));
          case 1 ->
              object(
                  "value",
                  dice.of("{{ %s }}", "{{%s}}-{{ request.operation }}", "\\{{ %s }}")
                      .formatted(source));
          case 2 ->
              object(
                  "value",
                  object(
                      "app",
                      "{{ " + source + " }}",
                      "{{ " + expressions.field("short") + " }}",
                      list(1)));
          case 3 ->
              object(
                  "value",
                  dice.percent(50) ? values.of(values.anySort()) : "{{ " + source + " }}",
                  "jmesPath",
                  dice.word("@ app [0] length(@) [].name to_string(@)"));
          case 4 ->
              object(
                  "jmesPath",
                  expressions.field("numbers") + "[{{ " + expressions.field("index") + " }}]");
          default -> object("jmesPath", source);
        };
    return dice.percent(variable.has("jmesPath") ? 50 : 3)
        ? variable.set(
            "default",
            dice.percent(80) ? values.any() : tree("{{ " + expressions.field("text") + " }}"))
        : variable;
  }

  ObjectNode validateEach(JsonNode pod) {
    return validate(
        object("foreach", dice.several(1, dice.percent(20) ? 2 : 1, () -> validatingLoop(pod))));
  }

  private ObjectNode validatingLoop(JsonNode pod) {
    String pointer = dice.among(POD_LISTS);
    JsonNode element = dice.element(pod.at(pointer));
    ObjectNode loop = loop(pointer, element);
    if (element.has("env") && dice.percent(25)) {
      ObjectNode inner = denial(dice.word("element element1"), dice.element(element.get("env")));
      return loop.set("foreach", list(inner.put("list", "element.env")));
    }
    if (dice.percent(20)) {
      loop.set(
          "context",
          list(
              object(
                  "name",
                  "part",
                  "variable",
                  object(
                      "jmesPath",
                      dice.word(
                          "element.name element.resources.limits.cpu elementIndex images.containers.\"{{element.name}}\".tag")))));
      return loop.set(
          "deny",
          object(
              "conditions",
              object(
                  "any",
                  list(
                      object(
                          "key",
                          "{{ part }}",
                          "operator",
                          dice.word("AnyIn AnyNotIn"),
                          "value",
                          list("web", 1, "latest"),
                          "message",
                          "{{ part }} at {{ elementIndex }}")))));
    }
    boolean onResource = dice.percent(10);
    if (onResource || dice.percent(10)) {
      loop.put("elementScope", !onResource);
    }
    return loop.setAll(
        dice.percent(50) ? denial("element", element) : patterns.check(onResource ? pod : element));
  }

  private ObjectNode loop(String pointer, JsonNode element) {
    String list =
        pointer.equals("/spec/containers") && dice.percent(25)
            ? "request.object.spec.[initContainers, containers][]"
            : Conditions.path("request.object", pointer)
                + dice.of("", "", "", "[]", " || `[]`", "[?name]");
    ObjectNode loop = object("list", list);
    if (dice.percent(25)) {
      loop.set(
          "preconditions",
          object(
              dice.word("any all"),
              dice.several(1, 2, () -> conditions.overField("element", element))));
    }
    return loop;
  }

  ObjectNode merge(JsonNode sample) {
    return guarded(object("mutate", patches.merge(sample)), "request.object", sample);
  }

  ObjectNode jsonPatch(JsonNode sample) {
    return object("mutate", patches.operations(sample, ""));
  }

  ObjectNode mutateEach(JsonNode pod) {
    String pointer = dice.of("/spec/containers", "/spec/containers", "/spec/volumes");
    JsonNode element = dice.element(pod.at(pointer));
    ObjectNode loop = loop(pointer, element);
    if (dice.percent(25)) {
      loop.put("order", dice.word("Ascending Descending"));
    }
    if (element.has("env") && dice.percent(25)) {
      ObjectNode inner =
          object(
              "list",
              "element0.env",
              "patchesJson6902",
              "- {op: "
                  + dice.word("add replace remove")
                  + ", path: '/spec/containers/{{elementIndex0}}/env/{{elementIndex1}}/value', value: 'of-{{element0.name}}'}");
      loop.remove("preconditions");
      loop.set("foreach", list(inner));
    } else if (dice.percent(40)) {
      loop.setAll(
          dice.percent(20)
              ? object(
                  "patchesJson6902", "- {op: remove, path: '" + pointer + "/{{elementIndex}}'}")
              : patches.operations(element, pointer + "/{{elementIndex}}"));
    } else {
      ObjectNode patch =
          (ObjectNode)
              patches
                  .merge(((ObjectNode) element.deepCopy()).without("name"))
                  .get("patchStrategicMerge");
      patch.put(dice.word("name name (name)"), "{{ element.name }}");
      if (dice.percent(40)) {
        patch.put(
            "note",
            dice.of(
                "{{ elementIndex }}",
                "{{ element.image }}-copy",
                "{{ element.resources || 'none' }}"));
      }
      loop.set(
          "patchStrategicMerge",
          object("spec", object(pointer.substring("/spec/".length()), list(patch))));
    }
    return object("mutate", object("foreach", list(loop)));
  }

  ObjectNode generate(JsonNode sample) {
    ObjectNode data =
        object(
            "kept",
            values.any(),
            "copied",
            "{{ "
                + Conditions.path("request.object", dice.among(Trees.pointers(sample)))
                + dice.of("", " || 'none'")
                + " }}");
    ObjectNode body = object("spec", data);
    if (dice.percent(40)) {
      body.set(
          "metadata",
          object(
              dice.word("labels annotations"),
              object(dice.word("app app.kubernetes.io/managed-by"), "{{ request.object.kind }}")));
    }
    ObjectNode target =
        object(
            "apiVersion",
            "example.com/v1",
            "kind",
            "Note",
            "name",
            "{{ request.object.metadata.name }}",
            "namespace",
            dice.of("notes", "{{ request.namespace }}"),
            "data",
            body);
    if (sample.at("/spec/containers").isArray() && dice.percent(30)) {
      target.put("name", "{{ request.object.metadata.name }}-{{ elementIndex }}");
      data.put("element", "{{ element.name }}");
      target =
          object(
              "foreach",
              list(
                  loop("/spec/containers", sample.at("/spec/containers/0"))
                      .<ObjectNode>setAll(target)));
    }
    return guarded(
        object("generate", target.put("synchronize", dice.percent(50))), "request.object", sample);
  }

  ObjectNode validate(ObjectNode check) {
    if (dice.percent(70)) {
      check.put(
          "message",
          dice.of(
              "not allowed",
              "Not allowed.",
              "{{ request.object.kind }}",
              "app {{ request.object.metadata.labels.app }}",
              Documented.A_MESSAGE_THAT_IS_NO_TEXT.avoidedBy(
                  "in {{ request.object.spec.containers[].name }}"),
              "see spec.containers and metadata.labels"));
    }
    return object(
        "validate",
        dice.percent(30) ? check.put("failureAction", dice.word("Enforce Audit")) : check);
  }

  private ObjectNode guarded(ObjectNode rule, String root, JsonNode sample) {
    return dice.percent(85)
        ? rule
        : rule.set("preconditions", conditions.group(() -> conditions.overField(root, sample)));
  }
}
