package dev.pratique.kubernetes.internal.client;

import dev.pratique.Rule;

/** What the triggers of a rule say about kinds. */
public final class Triggers {
  private Triggers() {}

  /** Returns whether a trigger stands for every kind, as opposed to kinds that it names. */
  public static boolean isAnyKind(Rule.Trigger trigger) {
    return trigger.kind().equals("*") && trigger.resource().equals("*");
  }
}
