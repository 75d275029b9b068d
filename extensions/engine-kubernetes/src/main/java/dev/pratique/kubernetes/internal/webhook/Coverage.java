package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import dev.pratique.Operation;
import dev.pratique.internal.value.json.Json;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The resources and operations that one webhook is called for. */
final class Coverage {
  private static final String ANY = "*";

  /**
   * A resource as a webhook's rule names it. Each name is one that the cluster serves, or a star.
   *
   * @param subresource empty for the resource itself
   */
  record Target(
      String group, String version, String plural, String subresource, boolean namespacedOnly) {
    static Target of(ApiResource kind, String subresource) {
      return new Target(
          kind.group(), kind.version(), kind.plural(), subresource, kind.isNamespaced());
    }

    boolean isWildcard() {
      return plural.equals(ANY);
    }

    /** Returns whether every request for another target is also one for this. */
    boolean includes(Target other) {
      return includes(group, other.group)
          && includes(version, other.version)
          && includes(plural, other.plural)
          && includes(subresource, other.subresource)
          && (!namespacedOnly || other.namespacedOnly);
    }

    private static boolean includes(String name, String other) {
      return name.equals(ANY) || name.equals(other);
    }

    String resource() {
      return subresource.isEmpty() ? plural : plural + "/" + subresource;
    }
  }

  private record Row(
      String group, String version, List<String> operations, boolean namespacedOnly) {}

  private final Map<Target, Set<Operation>> operations = new HashMap<>();

  /** The kinds of policy, which a wildcard leaves out so that a policy can always be deleted. */
  private final Set<GroupResource> policyKinds;

  Coverage(Set<GroupResource> policyKinds) {
    this.policyKinds = policyKinds;
  }

  void add(Target target, Set<Operation> wanted) {
    if (!wanted.isEmpty()) {
      operations.computeIfAbsent(target, any -> EnumSet.noneOf(Operation.class)).addAll(wanted);
    }
  }

  void addAll(Coverage other) {
    other.operations.forEach(this::add);
  }

  boolean isEmpty() {
    return operations.isEmpty();
  }

  boolean namesEachResource() {
    return operations.keySet().stream()
        .noneMatch(it -> (it.group() + it.version() + it.resource()).contains(ANY));
  }

  /**
   * Returns each sort of request that is covered, as {@code OPERATION group/plural/subresource}.
   */
  Set<String> requests() {
    Set<String> requests = new HashSet<>();
    operations.forEach(
        (target, wanted) ->
            wanted.forEach(
                it ->
                    requests.add(
                        it
                            + " "
                            + String.join(
                                "/", target.group(), target.plural(), target.subresource()))));
    return requests;
  }

  /** Returns the kinds of policy that a wildcard would cover although no rule names them. */
  Set<GroupResource> leftOut() {
    if (operations.keySet().stream().noneMatch(Target::isWildcard)) {
      return Set.of();
    }
    Set<GroupResource> unnamed = new HashSet<>(policyKinds);
    operations.keySet().forEach(it -> unnamed.remove(new GroupResource(it.group(), it.plural())));
    return unnamed;
  }

  /** Returns what this covers and another does not, so that no request is sent to both. */
  Coverage without(Coverage other, Catalog catalog) {
    Coverage rest = new Coverage(policyKinds);
    Set<GroupResource> notSent = other.leftOut();
    operations.forEach(
        (target, wanted) -> {
          Set<Operation> open = Sets.difference(wanted, other.operationsOn(target, notSent));
          if (!target.isWildcard() || other.isEmpty() || open.isEmpty()) {
            rest.add(target, open);
          } else {
            // A rule cannot say "all but these".
            expand(target, catalog)
                .forEach(
                    each ->
                        rest.add(each, Sets.difference(open, other.operationsOn(each, notSent))));
          }
        });
    return rest;
  }

  private Set<Operation> operationsOn(Target target, Set<GroupResource> notSent) {
    Set<Operation> covered = EnumSet.noneOf(Operation.class);
    if (!notSent.contains(new GroupResource(target.group(), target.plural()))) {
      operations.forEach(
          (own, wanted) -> {
            if (own.includes(target)) {
              covered.addAll(wanted);
            }
          });
    }
    return covered;
  }

  private Stream<Target> expand(Target wildcard, Catalog catalog) {
    return catalog.served().stream()
        .filter(it -> !policyKinds.contains(GroupResource.of(it.resource())))
        .flatMap(
            it ->
                Stream.concat(Stream.of(""), it.subresources().stream())
                    .map(name -> Target.of(it.resource(), name)))
        .filter(wildcard::includes);
  }

  /** Returns the rules as Kyverno groups and sorts them. */
  ArrayNode toJson() {
    Map<Row, SortedSet<String>> rows = new HashMap<>();
    operations.forEach(
        (target, wanted) -> {
          // The API server refuses a name beside a star that covers it.
          if (!isCoveredByAnother(target, wanted)) {
            List<String> names = wanted.stream().map(Operation::name).sorted().toList();
            rows.computeIfAbsent(
                    new Row(target.group(), target.version(), names, target.namespacedOnly()),
                    any -> new TreeSet<>())
                .add(target.resource());
          }
        });
    List<ObjectNode> rules = new ArrayList<>();
    rows.forEach((row, resources) -> rules.add(rule(row, resources)));
    rules.sort(
        Comparator.<ObjectNode, String>comparing(it -> it.at("/apiGroups/0").asText())
            .thenComparing(it -> it.at("/apiVersions/0").asText())
            .thenComparing(it -> it.at("/resources/0").asText())
            .thenComparing(ObjectNode::toString));
    return Json.array().addAll(rules);
  }

  private boolean isCoveredByAnother(Target target, Set<Operation> wanted) {
    return operations.entrySet().stream()
        .anyMatch(
            it ->
                !it.getKey().equals(target)
                    && it.getKey().includes(target)
                    && it.getValue().containsAll(wanted));
  }

  private static ObjectNode rule(Row row, SortedSet<String> resources) {
    ObjectNode rule = Trees.object();
    rule.putArray("apiGroups").add(row.group());
    rule.putArray("apiVersions").add(row.version());
    rule.set("resources", Json.array(resources));
    rule.set("operations", Json.array(row.operations()));
    return rule.put("scope", row.namespacedOnly() ? "Namespaced" : ANY);
  }
}
