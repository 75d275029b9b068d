package dev.pratique.differential;

import static dev.pratique.differential.Trees.object;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The {@code match} and {@code exclude} of a rule. */
final class Matches {
  private final Dice dice;

  Matches(Dice dice) {
    this.dice = dice;
  }

  ObjectNode block() {
    return dice.percent(20)
        ? filter()
        : object(dice.word("any any all"), dice.several(1, 2, this::filter));
  }

  /** Returns a block that most Pods and controllers meet in part. */
  ObjectNode ofException() {
    return object(
        dice.word("any any all"),
        dice.several(
            1,
            2,
            () -> {
              ObjectNode filter = dice.percent(50) ? filter() : object("resources", object());
              ObjectNode resources = filter.withObject("/resources");
              resources.set("kinds", words("Pod * * Deployment CronJob apps/v1/* v1/Pod"));
              resources.remove(Documented.OPERATIONS_OF_AN_EXCEPTION.avoidedBy("operations"));
              // Kyverno stops at an exception that breaks the schema.
              resources.remove(resources.has("names") ? List.of("name") : List.of());
              return filter;
            }));
  }

  private ObjectNode filter() {
    ObjectNode resources = object();
    if (dice.percent(90)) {
      resources.set(
          "kinds",
          words(
              "Pod Pod v1/Pod Service ConfigMap * apps/v1/Deployment apps/*/* */Pod Deployment Ingress networking.k8s.io/v1/Ingress example.com/v1/Backup example.com/v2/Backup Back* Pod/status pod batch/*/CronJob v1/* Pod/*"));
    }
    for (String field :
        dice.some(
            2,
            List.of(
                "none",
                "name",
                "names",
                "namespaces",
                "operations",
                "annotations",
                "selector",
                "namespaceSelector"))) {
      switch (field) {
        case "name" -> resources.put(field, dice.word("r1 r* r? *1 r1?"));
        case "names" -> resources.set(field, words("r1 r2 r* r? *1 r1? R*"));
        case "namespaces" -> resources.set(field, words("shop ops s* * ?ps default"));
        case "operations" -> resources.set(field, words("CREATE CREATE UPDATE DELETE"));
        case "annotations" ->
            resources.set(
                field,
                object(
                    dice.word("owner own* example.com/* *"),
                    dice.word("* *-team shop-team ?* false")));
        case "selector", "namespaceSelector" -> resources.set(field, selector());
        default -> {}
      }
    }
    return object("resources", resources);
  }

  private ObjectNode selector() {
    ObjectNode selector = object();
    if (dice.percent(60)) {
      selector.set(
          "matchLabels",
          object(dice.word("app app tier crit* team"), dice.word("web web back * ?* w* true")));
    }
    if (dice.percent(50)) {
      selector.set("matchExpressions", dice.several(1, 2, this::requirement));
    }
    return selector;
  }

  private ObjectNode requirement() {
    String operator = dice.word("In NotIn Exists DoesNotExist");
    ObjectNode requirement = object("key", dice.word("app tier team"), "operator", operator);
    return operator.endsWith("In")
        ? requirement.set("values", words("web db front back"))
        : requirement;
  }

  private ArrayNode words(String words) {
    return dice.several(1, 2, () -> dice.word(words));
  }
}
