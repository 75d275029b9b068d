package dev.pratique.internal.classic.variable;

import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.MemoKey;

/**
 * Reads the names on a side of {@code ||} or {@code &&} that may not be evaluated.
 *
 * <p>Kyverno loads every context entry that an expression names, so a variable that cannot be
 * worked out is an error even there. It is one here too. But no data source is asked for a value
 * that may decide nothing, so a probe ends where it would need one.
 */
public final class Probe {
  private enum Key implements MemoKey<Probe> {
    INSTANCE
  }

  private static final class NeedsSource extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NeedsSource() {
      super(null, null, false, false);
    }
  }

  private int depth;

  private Probe() {}

  static void read(String name, Scope scope) {
    Probe probe = scope.environment().memo(Key.INSTANCE, Probe::new);
    probe.depth++;
    try {
      scope.lookup(name);
    } catch (NeedsSource e) {
      // The entry stays unloaded until an expression does read it.
    } finally {
      probe.depth--;
    }
  }

  /** Ends the probe that is under way, if there is one. Call it before asking a data source. */
  public static void endBeforeSource(Environment environment) {
    if (environment.memo(Key.INSTANCE, Probe::new).depth > 0) {
      throw new NeedsSource();
    }
  }
}
