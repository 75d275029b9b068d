package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * One entry of {@code mutate.targets}. Each of its texts may hold variables.
 *
 * @param index its place in the list, by which messages name it
 */
public record TargetSpec(
    Field source,
    String index,
    Field apiVersion,
    Field kind,
    Field namespace,
    Field name,
    Field uid,
    Optional<SelectorSpec> selector,
    List<ContextEntry> context,
    ConditionBlock preconditions) {

  static TargetSpec read(Field target) {
    return new TargetSpec(
        target,
        target.key(),
        target.get("apiVersion"),
        target.get("kind"),
        target.get("namespace"),
        target.get("name"),
        target.get("uid"),
        Fields.ifPresent(target.get("selector"), SelectorSpec::read),
        ContextEntry.readAll(target),
        ConditionBlock.read(target.get("preconditions")));
  }
}
