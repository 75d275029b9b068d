package dev.pratique.internal.engine;

import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.internal.extension.Toolchain;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The one implementation of {@link PolicyStore}. Changes take turns, which also bounds the CPU that
 * compiling takes.
 */
final class Store implements PolicyStore {
  private record Outcome(boolean applied, boolean keptPrevious, List<Diagnostic> diagnostics)
      implements Update {}

  private final Toolchain toolchain;
  // Sorted, so that every replica runs its policies in the same order.
  private final SortedMap<String, Batch> batches = new TreeMap<>();
  private volatile PolicySet current;

  Store(Toolchain toolchain) {
    this.toolchain = toolchain;
    this.current = new CompiledSet(List.of(), toolchain.settings());
  }

  @Override
  public PolicySet current() {
    return current;
  }

  @Override
  public synchronized Update put(String key, Manifests documents) {
    Batch previous = batches.get(key);
    Batch batch =
        Batch.compile(
            List.of(documents), toolchain, previous == null ? List.of() : previous.documents());
    if (batch.hasErrors()) {
      return new Outcome(false, previous != null, batch.diagnostics());
    }
    if (previous == null || !previous.documents().equals(batch.documents())) {
      batches.put(key, batch);
      publish();
    }
    return new Outcome(true, false, batch.diagnostics());
  }

  @Override
  public synchronized boolean remove(String key) {
    boolean existed = batches.remove(key) != null;
    if (existed) {
      publish();
    }
    return existed;
  }

  private void publish() {
    current =
        new CompiledSet(
            batches.values().stream().flatMap(batch -> batch.units().stream()).toList(),
            toolchain.settings());
  }
}
