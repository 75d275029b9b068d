package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One filter of a {@link MatchBlock}. Every clause that it states has to hold.
 *
 * @param name the deprecated form of {@code names}
 * @param annotations a map whose keys and values may hold wildcards
 */
public record MatchFilter(
    Field source,
    Field resources,
    TextList kinds,
    TextList operations,
    TextList namespaces,
    Field name,
    TextList names,
    Field annotations,
    Optional<SelectorSpec> selector,
    Optional<SelectorSpec> namespaceSelector,
    Field subjectList,
    List<Principal> subjects,
    TextList roles,
    TextList clusterRoles) {

  /** One entry of {@code subjects}, whose kind is User, Group or ServiceAccount. */
  public record Principal(Field source, Field kind, Field name, Field namespace) {}

  static MatchFilter read(Field filter) {
    Field resources = filter.get("resources");
    Field subjects = filter.get("subjects");
    return new MatchFilter(
        filter,
        resources,
        new TextList(resources.get("kinds")),
        new TextList(resources.get("operations")),
        new TextList(resources.get("namespaces")),
        resources.get("name"),
        new TextList(resources.get("names")),
        resources.get("annotations"),
        Fields.ifPresent(resources.get("selector"), SelectorSpec::read),
        Fields.ifPresent(resources.get("namespaceSelector"), SelectorSpec::read),
        subjects,
        Fields.each(
            subjects,
            entry ->
                new Principal(entry, entry.get("kind"), entry.get("name"), entry.get("namespace"))),
        new TextList(filter.get("roles")),
        new TextList(filter.get("clusterRoles")));
  }

  /** Returns those of {@code subjects}, {@code roles} and {@code clusterRoles} that it states. */
  public List<Field> userClauses() {
    List<Field> stated = new ArrayList<>(0);
    for (Field clause : List.of(subjectList, roles.source(), clusterRoles.source())) {
      if (!clause.json().isEmpty()) {
        stated.add(clause);
      }
    }
    return stated;
  }
}
