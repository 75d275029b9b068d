package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * A CleanupPolicy or a ClusterCleanupPolicy. Its conditions read the resource as {@code target}.
 *
 * @param source the whole document
 */
public record CleanupSpec(
    Field source,
    Field spec,
    Metadata metadata,
    boolean isNamespaced,
    Field schedule,
    MatchBlock match,
    MatchBlock exclude,
    List<ContextEntry> context,
    ConditionBlock conditions,
    Field deletionPropagationPolicy) {

  public static CleanupSpec read(Field document) {
    Field spec = document.get("spec");
    return new CleanupSpec(
        document,
        spec,
        Metadata.read(document),
        document.get("kind").text().equals("CleanupPolicy"),
        spec.get("schedule"),
        MatchBlock.read(spec.get("match")),
        MatchBlock.read(spec.get("exclude")),
        ContextEntry.readAll(spec),
        ConditionBlock.read(spec.get("conditions")).withoutEmptyAny(),
        spec.get("deletionPropagationPolicy"));
  }

  /** Returns the only namespace that a CleanupPolicy acts in; nothing for a cluster-wide one. */
  public Optional<String> namespace() {
    return isNamespaced ? Optional.of(metadata.namespaceOrDefault()) : Optional.empty();
  }
}
