package dev.pratique.internal.evaluation.admission;

import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;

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

  boolean includes(List<String> names) {
    return !included.isEmpty()
        && names.stream().anyMatch(name -> Wildcard.anyMatches(included, name));
  }
}
