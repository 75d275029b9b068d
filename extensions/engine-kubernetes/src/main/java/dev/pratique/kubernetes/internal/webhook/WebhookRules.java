package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Collects the resources and operations that one webhook has to be called for. */
final class WebhookRules {
  private static final Set<Operation> WRITES = Set.of(Operation.CREATE, Operation.UPDATE);

  private record Target(String group, String version, String resource) {}

  private final Map<Target, Set<Operation>> operations =
      new TreeMap<>(
          Comparator.comparing(Target::group)
              .thenComparing(Target::version)
              .thenComparing(Target::resource));
  private final Catalog catalog;

  WebhookRules(Catalog catalog) {
    this.catalog = catalog;
  }

  static boolean needsCall(Rule rule, boolean mutating) {
    return switch (rule.type()) {
      case MUTATE -> mutating;
      case VERIFY_IMAGES -> true;
      case CLEANUP -> false;
      default -> !mutating && !RuleRoles.mutatesWhatIsScanned(rule);
    };
  }

  void add(Rule rule, boolean mutating) {
    for (Rule.Trigger trigger : rule.triggers()) {
      Set<Operation> wanted = operations(rule, trigger, mutating);
      if (!wanted.isEmpty()) {
        for (Target target : targets(trigger)) {
          operations.computeIfAbsent(target, any -> EnumSet.noneOf(Operation.class)).addAll(wanted);
        }
      }
    }
  }

  private static Set<Operation> operations(Rule rule, Rule.Trigger trigger, boolean mutating) {
    Set<Operation> wanted = EnumSet.noneOf(Operation.class);
    if (!trigger.operations().isEmpty()) {
      wanted.addAll(trigger.operations());
    } else if (rule.type() == Rule.Type.VALIDATE) {
      wanted.addAll(EnumSet.allOf(Operation.class));
    } else {
      wanted.addAll(WRITES);
      if (!mutating && rule.type() != Rule.Type.VERIFY_IMAGES && !trigger.subresource().isEmpty()) {
        wanted.add(Operation.CONNECT);
      }
    }
    if (mutating || rule.type() == Rule.Type.VERIFY_IMAGES) {
      wanted.remove(Operation.DELETE);
    }
    wanted.removeAll(trigger.excludedOperations());
    return wanted;
  }

  private List<Target> targets(Rule.Trigger trigger) {
    String subresource = trigger.subresource();
    if (Triggers.isAnyKind(trigger)) {
      String resource = subresource.isEmpty() ? "*" : "*/" + wholeOrAny(subresource);
      return List.of(
          new Target(wholeOrAny(trigger.group()), wholeOrAny(trigger.version()), resource));
    }
    List<Target> targets = new ArrayList<>();
    for (Catalog.Served served : catalog.matching(trigger)) {
      ApiResource kind = served.resource();
      List<String> resources = new ArrayList<>();
      if (Wildcard.matches(subresource, "")) {
        resources.add(kind.plural());
      }
      for (String candidate : served.subresources()) {
        // A container that is added to a running Pod must not get past the rules for Pods.
        boolean addsContainers =
            subresource.isEmpty()
                && candidate.equals("ephemeralcontainers")
                && !trigger.kind().equals("*");
        if (addsContainers || Wildcard.matches(subresource, candidate)) {
          resources.add(kind.plural() + "/" + candidate);
        }
      }
      resources.forEach(name -> targets.add(new Target(kind.group(), kind.version(), name)));
    }
    return targets;
  }

  /** The API server knows no wildcard but a lone star. */
  private static String wholeOrAny(String glob) {
    return glob.contains("*") || glob.contains("?") ? "*" : glob;
  }

  /** Returns a rule for each resource: the server refuses one that has a name beside a star. */
  ArrayNode toJson() {
    ArrayNode rules = JsonNodeFactory.instance.arrayNode();
    operations.forEach(
        (target, wanted) ->
            rules.add(rule(target.group(), target.version(), target.resource(), wanted)));
    return rules;
  }

  static ObjectNode rule(String group, String version, String resource, Set<Operation> wanted) {
    ObjectNode rule = Trees.object();
    rule.putArray("apiGroups").add(group);
    rule.putArray("apiVersions").add(version);
    rule.putArray("resources").add(resource);
    ArrayNode names = rule.putArray("operations");
    wanted.stream().sorted().forEach(operation -> names.add(operation.name()));
    return rule.put("scope", "*");
  }
}
