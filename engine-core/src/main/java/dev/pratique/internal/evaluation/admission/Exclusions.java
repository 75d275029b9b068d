package dev.pratique.internal.evaluation.admission;

import com.google.common.base.Splitter;
import dev.pratique.User;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The requests that are admitted without being evaluated. */
record Exclusions(
    List<Filter> filters, Names users, Names groups, Names roles, Names clusterRoles) {
  // Kyverno's own bookkeeping, which may still be about in a cluster that is moving over.
  private static final Set<String> INTERNAL_KINDS =
      Set.of(
          "UpdateRequest",
          "AdmissionReport",
          "ClusterAdmissionReport",
          "BackgroundScanReport",
          "ClusterBackgroundScanReport");

  /** One {@code [kind,namespace,name]}. */
  record Filter(KindSelector kind, Wildcard namespace, Wildcard name) {
    static List<Filter> parseAll(String text) {
      List<Filter> filters = new ArrayList<>();
      for (String entry : Splitter.on(']').trimResults().omitEmptyStrings().split(text)) {
        List<String> parts = Splitter.on(',').trimResults().splitToList(entry.substring(1));
        Optional<KindSelector> kind = KindSelector.parse(parts.get(0));
        if (!entry.startsWith("[")
            || parts.size() != 3
            || kind.isEmpty()
            || !text.strip().endsWith("]")) {
          throw new IllegalArgumentException(
              "`" + entry + "` is not a resource filter; write [kind,namespace,name]");
        }
        filters.add(new Filter(kind.get(), Wildcard.of(parts.get(1)), Wildcard.of(parts.get(2))));
      }
      return List.copyOf(filters);
    }

    boolean covers(Subject subject) {
      String resourceName = subject.request().name();
      return kind.matchesExactly(subject)
          && name.matches(resourceName)
          && (namespace.matches(subject.namespace())
              || (subject.isNamespace() && namespace.matches(resourceName)));
    }
  }

  /** Wildcards that exclude, and those written with {@code !} that take it back. */
  record Names(List<Wildcard> excluded, List<Wildcard> included) {
    static Names of(List<String> entries) {
      return new Names(
          entries.stream().filter(entry -> !entry.startsWith("!")).map(Wildcard::of).toList(),
          entries.stream()
              .filter(entry -> entry.startsWith("!"))
              .map(entry -> Wildcard.of(entry.substring(1)))
              .toList());
    }

    boolean isEmpty() {
      return excluded.isEmpty() && included.isEmpty();
    }

    boolean excludes(List<String> names) {
      return names.stream().anyMatch(name -> Wildcard.anyMatches(excluded, name));
    }

    boolean includes(List<String> names) {
      return names.stream().anyMatch(name -> Wildcard.anyMatches(included, name));
    }
  }

  boolean cover(Subject subject) {
    if (subject.group().equals("kyverno.io") && INTERNAL_KINDS.contains(subject.kind())) {
      return true;
    }
    for (Filter filter : filters) {
      if (filter.covers(subject)) {
        return true;
      }
    }
    // Without a source for them no role excludes anybody, so the request is still evaluated.
    boolean needsRoles = !(roles.isEmpty() && clusterRoles.isEmpty()) && !subject.lacksRoles();
    if (!needsRoles && users.isEmpty() && groups.isEmpty()) {
      return false;
    }
    return (needsRoles ? subject.userWithRoles() : subject.request().user())
        .filter(this::cover)
        .isPresent();
  }

  private boolean cover(User user) {
    List<String> name = List.of(user.name());
    boolean included =
        users.includes(name)
            || groups.includes(user.groups())
            || roles.includes(user.roles())
            || clusterRoles.includes(user.clusterRoles());
    return !included
        && (users.excludes(name)
            || groups.excludes(user.groups())
            || roles.excludes(user.roles())
            || clusterRoles.excludes(user.clusterRoles()));
  }
}
