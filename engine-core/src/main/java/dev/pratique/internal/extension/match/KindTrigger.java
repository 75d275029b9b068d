package dev.pratique.internal.extension.match;

import dev.pratique.Operation;
import dev.pratique.Rule;
import java.util.Set;

/** A kind of request that a rule looks at. */
public record KindTrigger(
    String group,
    String version,
    String kind,
    String resource,
    String subresource,
    Set<Operation> operations,
    Set<Operation> excludedOperations)
    implements Rule.Trigger {
  /** Stands for every request. */
  public static final KindTrigger EVERYTHING =
      new KindTrigger("*", "*", "*", "*", "*", Set.of(), Set.of());
}
