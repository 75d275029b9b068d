package dev.pratique.internal.evaluation.verdict;

import dev.pratique.Rule;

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

  /** Returns whether the stage belongs to the mutating call. */
  public boolean isMutating() {
    return this == MUTATE || this == VERIFY_IMAGES;
  }
}
