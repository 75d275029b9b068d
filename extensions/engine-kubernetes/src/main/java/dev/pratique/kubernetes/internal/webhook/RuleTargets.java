package dev.pratique.kubernetes.internal.webhook;

import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.internal.value.kind.Plurals;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.spi.ApiResource;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Works out which requests a rule has to see. Every name is taken from discovery or has the form of
 * one, so nothing that a policy says can make the API server refuse the configuration.
 */
final class RuleTargets {
  private static final Set<Operation> WRITES = Set.of(Operation.CREATE, Operation.UPDATE);

  /** These change a running Pod's containers, and must not get past the rules for Pods. */
  private static final List<String> POD_CHANGES = List.of("ephemeralcontainers", "resize");

  /** What a rule needs from the webhook that converts for it. */
  record Converted(Coverage coverage, Set<String> apiVersionsNamed) {}

  private final Catalog catalog;
  private final Set<GroupResource> policyKinds;
  private final Rule rule;
  private final boolean namespaced;
  private final Coverage direct;
  private final Map<Conversion, Converted> converted = new HashMap<>();

  RuleTargets(Rule rule, boolean mutating, Catalog catalog, Set<GroupResource> policyKinds) {
    this.catalog = catalog;
    this.policyKinds = policyKinds;
    this.rule = rule;
    this.namespaced = rule.policy().namespace().isPresent();
    this.direct = new Coverage(policyKinds);
    if (needsCall(mutating)) {
      rule.triggers().forEach(trigger -> add(trigger, operations(trigger, mutating)));
    }
  }

  Coverage direct() {
    return direct;
  }

  Map<Conversion, Converted> converted() {
    return converted;
  }

  private boolean needsCall(boolean mutating) {
    return rule.appliesAtAdmission()
        && (rule.type() == Rule.Type.VERIFY_IMAGES
            || mutating == (rule.type() == Rule.Type.MUTATE));
  }

  private Set<Operation> operations(Rule.Trigger trigger, boolean mutating) {
    Set<Operation> wanted = EnumSet.noneOf(Operation.class);
    if (!trigger.operations().isEmpty()) {
      wanted.addAll(trigger.operations());
    } else if (rule.type() == Rule.Type.VALIDATE) {
      wanted.addAll(EnumSet.allOf(Operation.class));
    } else {
      wanted.addAll(WRITES);
      if (Route.changesOthers(rule) && !trigger.subresource().isEmpty()) {
        wanted.add(Operation.CONNECT);
      }
    }
    if (mutating || rule.type() == Rule.Type.VERIFY_IMAGES) {
      wanted.remove(Operation.DELETE);
    }
    wanted.removeAll(trigger.excludedOperations());
    return wanted;
  }

  private void add(Rule.Trigger trigger, Set<Operation> wanted) {
    boolean isWildcard =
        Triggers.isAnyKind(trigger) && trigger.group().equals("*") && trigger.version().equals("*");
    boolean namesKind =
        !Wildcard.isPattern(trigger.group())
            || !Wildcard.isPattern(trigger.kind())
            || !Wildcard.isPattern(trigger.resource());
    List<Catalog.Served> matching = catalog.matching(trigger);
    if (matching.isEmpty()) {
      addExpected(trigger, wanted);
    }
    for (Catalog.Served served : matching) {
      ApiResource kind = served.resource();
      if ((namespaced && !kind.isNamespaced())
          || (!namesKind && policyKinds.contains(GroupResource.of(kind)))) {
        continue;
      }
      for (String subresource : subresources(trigger, served, wanted)) {
        if (isWildcard) {
          direct.add(wildcard(trigger, kind, subresource), wanted);
        } else {
          addInEveryVersion(kind, subresource, wanted);
        }
      }
    }
  }

  /** Covers a kind that is still to be defined, so that its first resource is not let through. */
  private void addExpected(Rule.Trigger trigger, Set<Operation> wanted) {
    String plural =
        trigger.kind().equals("*") ? trigger.resource() : Plurals.regular(trigger.kind());
    if (ResourceNames.isDnsLabel(plural)
        && (trigger.group().equals("*")
            || (trigger.group().contains(".") && ResourceNames.isDnsName(trigger.group())))
        && trigger.subresource().isEmpty()) {
      direct.add(new Coverage.Target(trigger.group(), "*", plural, "", namespaced), wanted);
    }
  }

  private Coverage.Target wildcard(Rule.Trigger trigger, ApiResource kind, String subresource) {
    if (trigger.subresource().equals("*")) {
      return new Coverage.Target("*", "*", "*", "*", namespaced);
    }
    String plural = Wildcard.matches(trigger.subresource(), subresource) ? "*" : kind.plural();
    return new Coverage.Target("*", "*", plural, subresource, namespaced);
  }

  private static List<String> subresources(
      Rule.Trigger trigger, Catalog.Served served, Set<Operation> wanted) {
    boolean seesPodChanges =
        trigger.subresource().isEmpty()
            && served.resource().group().isEmpty()
            && served.resource().kind().equals("Pod");
    return Stream.concat(Stream.of(""), served.subresources().stream())
        .filter(
            name ->
                Wildcard.matches(trigger.subresource(), name)
                    || (seesPodChanges
                        && wanted.contains(Operation.UPDATE)
                        && POD_CHANGES.contains(name)))
        .toList();
  }

  private void addInEveryVersion(ApiResource kind, String subresource, Set<Operation> wanted) {
    List<ApiResource> versions = catalog.equivalents(kind);
    versions.forEach(version -> direct.add(Coverage.Target.of(version, subresource), wanted));
    List<ApiResource> named =
        versions.size() == 1 ? versions : versions.stream().filter(this::isNamed).toList();
    if (named.size() < versions.size()) {
      Set<String> apiVersions = new TreeSet<>();
      named.forEach(it -> apiVersions.add(it.group() + "/" + it.version()));
      converted
          .computeIfAbsent(
              Conversion.of(rule, named.get(0)),
              any -> new Converted(new Coverage(policyKinds), apiVersions))
          .coverage()
          .add(Coverage.Target.of(named.get(0), subresource), wanted);
    }
  }

  private boolean isNamed(ApiResource kind) {
    return rule.triggers().stream().anyMatch(trigger -> Triggers.names(trigger, kind));
  }
}
