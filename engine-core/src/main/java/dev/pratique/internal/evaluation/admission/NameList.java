package dev.pratique.internal.evaluation.admission;

import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.function.Predicate;

/** Wildcards that exclude names, and those written with {@code !} that take it back. */
record NameList(List<Wildcard> excluded, List<Wildcard> included) {
  static final NameList EMPTY = of(List.of());

  static NameList of(List<String> entries) {
    return new NameList(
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
    return !excluded.isEmpty()
        && names.stream().anyMatch(name -> Wildcard.anyMatches(excluded, name));
  }

  /**
   * Returns the entries that may speak of a role, written {@code namespace:name}, in a request. Any
   * tenant can make a Role of any name, so one from elsewhere has to have its namespace spelt out.
   */
  NameList forRole(String role, String requestNamespace) {
    String home = role.substring(0, role.indexOf(':') + 1);
    if (home.isEmpty() || home.equals(requestNamespace + ":")) {
      return this;
    }
    Predicate<Wildcard> namesHome = entry -> entry.toString().startsWith(home);
    return new NameList(
        excluded.stream().filter(namesHome).toList(), included.stream().filter(namesHome).toList());
  }

  boolean includes(List<String> names) {
    return !included.isEmpty()
        && names.stream().anyMatch(name -> Wildcard.anyMatches(included, name));
  }
}
