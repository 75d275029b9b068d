package dev.pratique.kubernetes.internal.client;

import dev.pratique.Rule;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;

/** What the triggers of a rule say about kinds. */
public final class Triggers {
  private Triggers() {}

  /** Returns whether a trigger stands for every kind, as opposed to kinds that it names. */
  public static boolean isAnyKind(Rule.Trigger trigger) {
    return trigger.kind().equals("*") && trigger.resource().equals("*");
  }

  /** Returns whether a trigger covers a kind in this version, or one of its subresources. */
  public static boolean names(Rule.Trigger trigger, ApiResource kind) {
    return Wildcard.matches(trigger.group(), kind.group())
        && Wildcard.matches(trigger.version(), kind.version())
        && Wildcard.matches(trigger.kind(), kind.kind())
        && Wildcard.matches(trigger.resource(), kind.plural());
  }
}
