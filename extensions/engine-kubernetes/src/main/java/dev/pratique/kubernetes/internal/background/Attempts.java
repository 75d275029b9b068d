package dev.pratique.kubernetes.internal.background;

import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Does several pieces of work, of which one that fails holds up no other. */
public final class Attempts {
  private Attempts() {}

  /** Tries each, and then throws the first failure. */
  public static <T> void each(Collection<T> pieces, Consumer<T> work) {
    eachAndKeepFailed(new ArrayList<>(pieces), work);
  }

  /** Tries each and removes those that succeed, so that a retry does not repeat them. */
  public static <T> void eachAndKeepFailed(List<T> pieces, Consumer<T> work) {
    RuntimeException first = null;
    for (Iterator<T> rest = pieces.iterator(); rest.hasNext(); ) {
      try {
        work.accept(rest.next());
        rest.remove();
      } catch (RuntimeException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Returns whether a rule could not do its work. */
  public static boolean failed(RuleResult result) {
    return result.status() == Status.ERROR || result.status() == Status.FAIL;
  }

  /** Throws if a rule could not do its work, so that it is tried again. */
  public static void requireSuccess(List<RuleResult> results) {
    for (RuleResult result : results) {
      if (failed(result)) {
        throw new IllegalStateException(RuleId.of(result.rule()) + ": " + result.message());
      }
    }
  }
}
