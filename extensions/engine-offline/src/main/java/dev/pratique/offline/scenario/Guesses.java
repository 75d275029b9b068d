package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** What had to be assumed because no file describes it. Thread-safe. */
final class Guesses {
  private record Kind(String group, String name) {}

  private final KindCatalog catalog;
  private final Set<String> namespaces = new ConcurrentSkipListSet<>();
  private final Set<Kind> kinds = ConcurrentHashMap.newKeySet();

  Guesses(KindCatalog catalog) {
    this.catalog = catalog;
  }

  void namespace(String name) {
    namespaces.add(name);
  }

  void kindOf(JsonNode resource) {
    kinds.add(
        new Kind(
            KindCatalog.groupOf(Json.text(resource, "apiVersion")), Json.text(resource, "kind")));
  }

  List<String> notes(PolicySet policies) {
    List<String> notes = new ArrayList<>();
    if (!namespaces.isEmpty()) {
      notes.add(
          "a rule, such as one with a namespaceSelector, needs the labels of a Namespace that is"
              + " not among the resources or in a values file, and saw none: "
              + Descriptions.some(namespaces));
    }
    Set<String> plurals = new TreeSet<>();
    for (Policy policy : kinds.isEmpty() ? List.<Policy>of() : policies.policies()) {
      policy.rules().stream()
          .flatMap(rule -> rule.triggers().stream())
          .filter(this::mayMeanAnUnknownKind)
          .forEach(trigger -> plurals.add(trigger.resource() + "." + trigger.group()));
    }
    if (!plurals.isEmpty()) {
      notes.add(
          "no resource was taken to be one of "
              + Descriptions.some(plurals)
              + ", although that group has resources of a kind whose plural is not known; give"
              + " the CustomResourceDefinitions to be sure");
    }
    return notes;
  }

  private boolean mayMeanAnUnknownKind(Rule.Trigger trigger) {
    List<Kind> inGroup = kinds.stream().filter(kind -> kind.group.equals(trigger.group())).toList();
    return !inGroup.isEmpty()
        && !Wildcard.isPattern(trigger.resource())
        && catalog.byPlural(trigger.group(), trigger.resource()).isEmpty()
        && inGroup.stream()
            .noneMatch(
                kind ->
                    catalog.possiblePlurals(kind.group, kind.name).contains(trigger.resource()));
  }
}
