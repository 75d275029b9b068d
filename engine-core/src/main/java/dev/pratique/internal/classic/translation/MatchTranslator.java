package dev.pratique.internal.classic.translation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.classic.model.SelectorSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.translation.CelSource;
import dev.pratique.internal.extension.translation.NativeDraft;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Writes {@code match} and {@code exclude} blocks as {@code matchConstraints}. */
final class MatchTranslator {
  private static final List<String> ALL_OPERATIONS =
      List.of("CREATE", "UPDATE", "CONNECT", "DELETE");
  private static final String DEBUG = "pods/ephemeralcontainers";
  private static final String RESIZE = "pods/resize";
  private static final String IS_NAMESPACE =
      "(request.resource.group == '' && request.resource.resource == 'namespaces')";

  /** All of a resource rule but its resources. */
  private record RuleKey(
      String group, String version, List<String> operations, List<String> names) {}

  private final KindCatalog catalog;
  private final NativeDraft draft;
  private final Map<RuleKey, Set<String>> excluded = new LinkedHashMap<>();
  private boolean mayBeClusterScoped;

  MatchTranslator(KindCatalog catalog, NativeDraft draft) {
    this.catalog = catalog;
    this.draft = draft;
  }

  void include(MatchBlock block) {
    Map<RuleKey, Set<String>> included = new LinkedHashMap<>();
    Map<RuleKey, Set<String>> subresources = new LinkedHashMap<>();
    for (MatchFilter filter : filters(block, "`match`")) {
      draft.refuseIf(filter.kinds().isEmpty(), "an entry of `match` names no kinds");
      addKinds(filter, included);
      if (hasSelectors(filter) || !filter.namespaces().isEmpty()) {
        draft.refuseIf(
            block.filters().size() > 1,
            "`match` has several entries, and one has a selector or namespaces of its own");
        addSelectors(filter);
      }
    }
    included.forEach(
        (key, resources) -> {
          if (resources.contains("pods") && key.group.isEmpty()) {
            resources.add(DEBUG);
          }
          if (coversPods(key, resources) && key.operations.contains("UPDATE")) {
            Stream.of(DEBUG, RESIZE)
                .filter(each -> !resources.contains(each))
                .forEach(
                    each ->
                        add(
                            subresources,
                            new RuleKey("", "v1", List.of("UPDATE"), key.names),
                            each));
          }
        });
    draft.constraints().set("resourceRules", write(included));
    draft.subresourceRules().addAll(write(subresources));
  }

  /** Takes out what an {@code exclude} block or an exception covers. */
  void exclude(MatchBlock block, String place) {
    for (MatchFilter filter : filters(block, place)) {
      draft.refuseIf(hasSelectors(filter), place + " has a label selector");
      if (!filter.namespaces().isEmpty()) {
        draft.refuseIf(
            !filter.kinds().isEmpty() || !names(filter).isEmpty(),
            place + " has namespaces together with kinds or names");
        excludeNamespaces(filter);
      } else if (!filter.kinds().isEmpty()) {
        addKinds(filter, excluded);
      } else if (!names(filter).isEmpty() || !filter.operations().isEmpty()) {
        add(excluded, new RuleKey("*", "*", operations(filter), names(filter)), "*/*");
      }
    }
    excluded.forEach(
        (key, resources) -> {
          if (coversPods(key, resources)) {
            resources.addAll(List.of(DEBUG, RESIZE));
          }
        });
    if (!excluded.isEmpty()) {
      draft.constraints().set("excludeResourceRules", write(excluded));
    }
  }

  // A resource rule can name only the Namespaces themselves, so what is in them takes a condition.
  private void excludeNamespaces(MatchFilter filter) {
    List<String> namespaces = filter.namespaces().values();
    add(excluded, new RuleKey("", "v1", operations(filter), namespaces), "namespaces");
    draft.addCondition(
        "outside-excluded-namespaces",
        "!(has(request.namespace) && request.namespace in %s && request.operation in %s)"
            .formatted(CelSource.list(namespaces), CelSource.list(operations(filter))));
  }

  private List<MatchFilter> filters(MatchBlock block, String place) {
    List<MatchFilter> filters = block.source().hasContent() ? block.filters() : List.of();
    draft.refuseIf(
        filters.size() > 1 && block.form() != MatchBlock.Form.ANY,
        place + " has several entries in `all`");
    for (MatchFilter filter : filters) {
      draft.refuseIf(
          filter.userClauses().stream().anyMatch(Field::hasContent),
          place + " names subjects or roles");
      draft.refuseIf(filter.annotations().hasContent(), place + " has annotations");
      draft.refuseIf(
          filter.name().hasContent() && !filter.names().isEmpty(),
          place + " has both `name` and `names`");
      draft.refuseIf(
          Stream.concat(names(filter).stream(), filter.namespaces().values().stream())
                  .anyMatch(text -> !Wildcard.of(text).isLiteral())
              || Stream.concat(filter.selector().stream(), filter.namespaceSelector().stream())
                  .anyMatch(SelectorSpec::hasWildcard),
          place + " has a wildcard in a name, a namespace or a selector");
    }
    return filters;
  }

  private void addKinds(MatchFilter filter, Map<RuleKey, Set<String>> rules) {
    for (String written : filter.kinds().values()) {
      KindSelector.parse(written).ifPresent(kind -> addKind(written, kind, filter, rules));
    }
  }

  private void addKind(
      String written, KindSelector kind, MatchFilter filter, Map<RuleKey, Set<String>> rules) {
    draft.refuseIf(
        Stream.of(kind.group(), kind.version(), kind.kind(), kind.subresource())
            .anyMatch(part -> !part.isLiteral() && !part.toString().equals("*")),
        "the kind `" + written + "` has a wildcard within a name");
    String suffix = kind.subresource().toString().isEmpty() ? "" : "/" + kind.subresource();
    if (!kind.kind().isLiteral()) {
      mayBeClusterScoped = true;
      add(
          rules,
          new RuleKey(
              kind.group().toString(),
              kind.version().toString(),
              operations(filter),
              names(filter)),
          "*" + suffix);
      return;
    }
    Map<String, ApiResource> preferredByGroup = new TreeMap<>();
    catalog.named(kind.kind().toString()).stream()
        .filter(
            known -> kind.group().matches(known.group()) && kind.version().matches(known.version()))
        .forEach(known -> preferredByGroup.putIfAbsent(known.group(), known));
    draft.refuseIf(
        preferredByGroup.isEmpty(),
        "the kind `" + written + "` is not known to the engine's discovery");
    for (ApiResource known : preferredByGroup.values()) {
      mayBeClusterScoped |= !known.isNamespaced();
      add(
          rules,
          new RuleKey(known.group(), known.version(), operations(filter), names(filter)),
          known.plural() + suffix);
    }
  }

  private void addSelectors(MatchFilter filter) {
    filter
        .selector()
        .ifPresent(selector -> draft.constraints().set("objectSelector", selector.source().json()));
    ObjectNode namespaces = Json.object();
    filter
        .namespaceSelector()
        .ifPresent(
            selector -> namespaces.setAll(Json.shallowCopy(selector.source().json()).deepCopy()));
    if (!filter.namespaces().isEmpty()) {
      if (!namespaces.path("matchExpressions").isArray()) {
        namespaces.putArray("matchExpressions");
      }
      namespaces
          .withArray("/matchExpressions")
          .addObject()
          .put("key", "kubernetes.io/metadata.name")
          .put("operator", "In")
          .set("values", Json.array(filter.namespaces().values()));
    }
    if (!namespaces.isEmpty()) {
      draft.constraints().set("namespaceSelector", namespaces);
    }
    // To the API server a namespace selector holds for all that is in no namespace.
    if (mayBeClusterScoped && !namespaces.isEmpty() && !selectsNoLabels(namespaces)) {
      draft.addCondition("in-a-namespace", "has(request.namespace) || " + IS_NAMESPACE);
    }
    if (mayBeClusterScoped && filter.namespaceSelector().isPresent()) {
      draft.addCondition("not-a-namespace", "!" + IS_NAMESPACE);
    }
  }

  private static boolean selectsNoLabels(JsonNode selector) {
    try {
      return LabelSelector.of(selector).matches(Json.object());
    } catch (EvaluationException reportedAlready) {
      return false;
    }
  }

  private static boolean hasSelectors(MatchFilter filter) {
    return filter.selector().isPresent() || filter.namespaceSelector().isPresent();
  }

  private static boolean coversPods(RuleKey key, Set<String> resources) {
    return Wildcard.of(key.group).matches("")
        && Wildcard.of(key.version).matches("v1")
        && (resources.contains("pods") || resources.contains("*"));
  }

  private static List<String> names(MatchFilter filter) {
    return filter.name().hasContent() ? List.of(filter.name().text()) : filter.names().values();
  }

  private static List<String> operations(MatchFilter filter) {
    return filter.operations().isEmpty() ? ALL_OPERATIONS : filter.operations().values();
  }

  private static void add(Map<RuleKey, Set<String>> rules, RuleKey key, String resource) {
    rules.computeIfAbsent(key, unused -> new TreeSet<>()).add(resource);
  }

  private static ArrayNode write(Map<RuleKey, Set<String>> rules) {
    ArrayNode written = Json.array();
    rules.forEach(
        (key, resources) -> {
          ObjectNode rule = written.addObject();
          rule.putArray("apiGroups").add(key.group);
          rule.putArray("apiVersions").add(key.version);
          rule.set("operations", Json.array(key.operations));
          rule.set("resources", Json.array(resources));
          if (!key.names.isEmpty()) {
            rule.set("resourceNames", Json.array(key.names));
          }
        });
    return written;
  }
}
