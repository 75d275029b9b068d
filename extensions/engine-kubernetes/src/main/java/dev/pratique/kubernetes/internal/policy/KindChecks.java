package dev.pratique.kubernetes.internal.policy;

import dev.pratique.Diagnostic;
import dev.pratique.Policy;
import dev.pratique.RequestExclusions;
import dev.pratique.Rule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the rules of a policy that can match nothing in this cluster. */
final class KindChecks {
  private final Catalog catalog;
  private final RequestExclusions exclusions;

  KindChecks(Catalog catalog, RequestExclusions exclusions) {
    this.catalog = catalog;
    this.exclusions = exclusions;
  }

  List<Diagnostic> check(Policy policy) {
    List<Diagnostic> found = new ArrayList<>();
    for (Rule rule : policy.appliesToPayloads() ? List.<Rule>of() : policy.rules()) {
      if (rule.origin().equals(rule)) {
        // As in Kyverno, one kind that exists is enough: the definitions of others may follow.
        boolean isDead = rule.writtenTriggers().stream().allMatch(this::isMistake);
        rule.writtenTriggers()
            .forEach(trigger -> check(rule, trigger, isDead).ifPresent(found::add));
      }
    }
    return found;
  }

  private Optional<Diagnostic> check(Rule rule, Rule.Trigger trigger, boolean isDead) {
    List<ApiResource> kinds = served(trigger);
    String name = name(trigger);
    if (kinds.isEmpty()) {
      return finding(
          rule,
          isDead,
          Code.UNKNOWN_KIND,
          "the cluster does not serve `" + name + "`",
          "check the spelling, or write it with its group if its definition is still to come");
    }
    if (rule.policy().namespace().isPresent()
        && kinds.stream().noneMatch(ApiResource::isNamespaced)) {
      return finding(
          rule,
          namesKind(trigger),
          Code.OUTSIDE_NAMESPACE,
          "a namespaced policy cannot match `" + name + "`, which is cluster-scoped",
          "use a cluster-wide policy");
    }
    if (kinds.stream()
        .allMatch(kind -> exclusions.filters(rule, kind, trigger.subresource(), "", ""))) {
      return finding(
          rule,
          false,
          Code.SUSPICIOUS,
          "the controller's resource filters keep every `" + name + "` from this rule",
          "take the kind out of `resourceFilters`");
    }
    return Optional.empty();
  }

  /** A kind in a group that the cluster lacks may be one whose definition is on its way. */
  private boolean isMistake(Rule.Trigger trigger) {
    return namesKind(trigger)
        && served(trigger).isEmpty()
        && catalog.resources().stream()
            .anyMatch(it -> Wildcard.matches(trigger.group(), it.group()));
  }

  /** Kyverno does not look up the plural names of its CEL kinds, so those only get warnings. */
  private static boolean namesKind(Rule.Trigger trigger) {
    return !trigger.kind().equals("*");
  }

  private List<ApiResource> served(Rule.Trigger trigger) {
    return catalog.matching(trigger).stream()
        .filter(
            it ->
                Wildcard.matches(trigger.subresource(), "")
                    || it.subresources().stream()
                        .anyMatch(name -> Wildcard.matches(trigger.subresource(), name)))
        .map(Catalog.Served::resource)
        .toList();
  }

  private static String name(Rule.Trigger trigger) {
    return Stream.of(
            trigger.group(),
            trigger.version(),
            trigger.kind(),
            trigger.resource(),
            trigger.subresource())
        .filter(part -> !part.isEmpty() && !part.equals("*"))
        .collect(Collectors.joining("/"));
  }

  private static Optional<Diagnostic> finding(
      Rule rule, boolean isError, Code code, String message, String help) {
    return Optional.of(
        new Problem(
            code,
            isError,
            rule.position(),
            message,
            help,
            Optional.of(rule.policy().name()),
            Optional.of(rule.name()),
            Optional.empty()));
  }
}
