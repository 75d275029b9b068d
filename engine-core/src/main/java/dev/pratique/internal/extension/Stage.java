package dev.pratique.internal.extension;

import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.Rule;
import java.util.Set;

/** A pass over the rules of one type. Stages run in this order. */
public enum Stage {
  MUTATE(Rule.Type.MUTATE),
  VERIFY_IMAGES(Rule.Type.VERIFY_IMAGES),
  VALIDATE(Rule.Type.VALIDATE),
  CHECK_IMAGES(Rule.Type.VERIFY_IMAGES),
  GENERATE(Rule.Type.GENERATE),
  MUTATE_EXISTING(Rule.Type.MUTATE_EXISTING),
  CLEANUP(Rule.Type.CLEANUP);

  private final Rule.Type type;

  Stage(Rule.Type type) {
    this.type = type;
  }

  public Rule.Type type() {
    return type;
  }

  /** Returns whether the stage is part of these phases. A deletion is never mutated. */
  public boolean runs(Set<Phase> phases, Operation operation) {
    return switch (this) {
      case MUTATE -> phases.contains(Phase.MUTATE) && operation != Operation.DELETE;
      // A validating call trusts nothing that the mutating one wrote, so it verifies for itself.
      case VERIFY_IMAGES ->
          (phases.contains(Phase.MUTATE) || phases.contains(Phase.VALIDATE))
              && operation != Operation.DELETE;
      case VALIDATE -> phases.contains(Phase.VALIDATE) || phases.contains(Phase.AUDIT);
      case CHECK_IMAGES -> phases.contains(Phase.VALIDATE);
      case GENERATE, MUTATE_EXISTING -> phases.contains(Phase.GENERATE);
      case CLEANUP -> phases.contains(Phase.CLEANUP);
    };
  }

  /** Returns whether the stage belongs to the mutating call. */
  public boolean isMutating() {
    return this == MUTATE || this == VERIFY_IMAGES;
  }
}
