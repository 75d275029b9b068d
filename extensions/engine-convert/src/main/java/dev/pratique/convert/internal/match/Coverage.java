package dev.pratique.convert.internal.match;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Operation;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The resources and operations that a rule is about. Immutable.
 *
 * @param controllers the Pod controllers that autogen adds
 */
public record Coverage(
    Map<Target, Set<Operation>> targets, List<PodControllers.Controller> controllers) {

  /** Takes the operations on which a rule of this type runs, given those that its filter lists. */
  public static Coverage of(
      MatchBlock match,
      List<PodControllers.Controller> controllers,
      UnaryOperator<Set<Operation>> running,
      KindCatalog catalog) {
    Map<Target, Set<Operation>> targets = new LinkedHashMap<>();
    List<MatchFilter> filters = match.filters();
    if (match.form() == MatchBlock.Form.ALL) {
      // Every filter has to hold, so any one that names kinds bounds the rule.
      filters = filters.stream().filter(filter -> !filter.kinds().isEmpty()).limit(1).toList();
    }
    for (MatchFilter filter : filters.isEmpty() ? match.filters() : filters) {
      Set<Operation> operations = running.apply(operationsOf(filter));
      List<Field> kinds =
          filter.kinds().isEmpty()
              ? List.of(filter.source().rewritten(TextNode.valueOf("*")))
              : filter.kinds().items();
      for (Field kind : kinds) {
        Target target = Target.of(kind, catalog);
        add(targets, target, operations);
        if (target.isPod()) {
          controllers.forEach(each -> add(targets, Target.of(each, catalog), operations));
        }
      }
    }
    return new Coverage(targets, controllers).during(Set.of(Operation.values()));
  }

  static Set<Operation> operationsOf(MatchFilter filter) {
    return filter.operations().values().stream()
        .map(Operation::valueOf)
        .collect(Collectors.toSet());
  }

  private static void add(
      Map<Target, Set<Operation>> targets, Target target, Set<Operation> operations) {
    operations.stream()
        .filter(target.operations()::contains)
        .forEach(targets.computeIfAbsent(target, unseen -> EnumSet.noneOf(Operation.class))::add);
  }

  /** Returns what is left if only some operations count. */
  public Coverage during(Set<Operation> operations) {
    Map<Target, Set<Operation>> left = new LinkedHashMap<>();
    targets.forEach(
        (target, own) ->
            add(
                left,
                target,
                own.stream().filter(operations::contains).collect(Collectors.toSet())));
    left.values().removeIf(Set::isEmpty);
    return new Coverage(
        left, left.keySet().stream().anyMatch(Target::isGenerated) ? controllers : List.of());
  }

  public Set<Operation> operations() {
    Set<Operation> all = EnumSet.noneOf(Operation.class);
    targets.values().forEach(all::addAll);
    return all;
  }

  /** Returns the type of the resources, apart from the controllers that autogen adds. */
  public Type type(ResourceSchemas schemas) {
    List<FieldType> types =
        targets.keySet().stream()
            .filter(each -> !each.isGenerated())
            .map(each -> schemas.typeOf(each.known(), each.subresource()))
            .toList();
    return Draft.resourceType(FieldType.anyOf(types), schemas);
  }

  /** Returns the {@code resourceRules}. */
  public ArrayNode resourceRules(boolean withPodSubresources) {
    record Key(String group, String version, Set<Operation> operations) {}
    Map<Key, Set<String>> resources = new LinkedHashMap<>();
    targets.forEach(
        (target, operations) ->
            resources
                .computeIfAbsent(
                    new Key(target.group(), target.version(), operations),
                    unseen -> new LinkedHashSet<>())
                .addAll(
                    target.resources(
                        withPodSubresources && operations.contains(Operation.UPDATE))));
    ArrayNode rules = Json.array();
    resources.forEach(
        (key, names) -> {
          ObjectNode rule = rules.addObject();
          rule.putArray("apiGroups").add(key.group());
          rule.putArray("apiVersions").add(key.version());
          rule.set(
              "operations", Json.array(key.operations().stream().map(Operation::name).toList()));
          // The API server refuses a star beside other resources.
          rule.set(
              "resources",
              Json.array(
                  names.contains("*")
                      ? names.stream()
                          .filter(name -> name.contains("/") || name.equals("*"))
                          .toList()
                      : names));
        });
    return rules;
  }
}
