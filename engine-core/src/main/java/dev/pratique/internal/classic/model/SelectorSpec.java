package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;

/**
 * A label selector.
 *
 * @param matchLabels a map whose keys and values may hold wildcards
 */
public record SelectorSpec(Field source, Field matchLabels, List<Requirement> matchExpressions) {

  /** One entry of {@code matchExpressions}. */
  public record Requirement(Field source, Field key, Field operator, TextList values) {}

  static SelectorSpec read(Field selector) {
    return new SelectorSpec(
        selector,
        selector.get("matchLabels"),
        Fields.each(
            selector.get("matchExpressions"),
            entry ->
                new Requirement(
                    entry,
                    entry.get("key"),
                    entry.get("operator"),
                    new TextList(entry.get("values")))));
  }

  public boolean hasWildcard() {
    return matchLabels.entries().stream()
        .anyMatch(label -> Wildcard.isPattern(label.key()) || Wildcard.isPattern(label.text()));
  }
}
