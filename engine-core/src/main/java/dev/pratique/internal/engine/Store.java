package dev.pratique.internal.engine;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.PolicyStore;
import dev.pratique.internal.evaluation.CompiledSet;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.ConfinedExemption;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Unit;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The one implementation of {@link PolicyStore}. Changes take turns, which also bounds the CPU that
 * compiling takes.
 */
final class Store implements PolicyStore {
  private record Entry(Batch batch, List<Unit> units) {}

  private record Report(
      boolean applied,
      boolean keptPrevious,
      boolean salvaged,
      boolean changed,
      List<Diagnostic> diagnostics)
      implements Update {}

  private final KindRegistry kinds;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Table<String, String, Manifest> byPolicyAndKey = HashBasedTable.create();
  private Revision revision = Revision.EMPTY;
  private volatile PolicySet current;

  Store(KindRegistry kinds) {
    this.kinds = kinds;
    this.current = new CompiledSet(List::of, kinds.settings());
  }

  @Override
  public PolicySet current() {
    return current;
  }

  @Override
  public Update put(String key, Manifests documents) {
    return put(key, documents, UnaryOperator.identity());
  }

  @Override
  public Update putConfined(String key, Manifests documents) {
    return put(key, documents, Store::confined);
  }

  private synchronized Update put(String key, Manifests documents, UnaryOperator<Unit> scoped) {
    Entry previous = entries.get(key);
    Batch batch =
        Batch.compile(
            List.of(documents), kinds, previous == null ? List.of() : previous.batch.documents());
    boolean hasErrors = batch.hasErrors();
    List<Unit> units = batch.units().stream().map(scoped).toList();
    // A worse version never replaces a better one: not a sound one, and nothing replaces something.
    if (hasErrors && (units.isEmpty() || (previous != null && !previous.batch.hasErrors()))) {
      return new Report(false, previous != null, false, false, batch.diagnostics());
    }
    forget(key);
    List<Diagnostic> diagnostics = new ArrayList<>(batch.diagnostics());
    for (CompiledPolicy policy : batch.policies()) {
      byPolicyAndKey.row(policy.toString()).entrySet().stream()
          .filter(twin -> !twin.getKey().equals(key))
          .findFirst()
          .ifPresent(twin -> Batch.warnOfTwin(policy, twin.getValue(), diagnostics::add));
      byPolicyAndKey.put(policy.toString(), key, policy.manifest());
    }
    entries.put(key, new Entry(batch, units));
    boolean changed = !units.equals(previous == null ? List.of() : previous.units);
    if (changed) {
      publish(key, units);
    }
    return new Report(!hasErrors, false, hasErrors, changed, List.copyOf(diagnostics));
  }

  private static Unit confined(Unit unit) {
    if (!(unit instanceof Exemption exemption)) {
      return unit;
    }
    String namespace = Json.text(exemption.manifest().tree().path("metadata"), "namespace");
    return new ConfinedExemption(exemption, namespace.isEmpty() ? "default" : namespace);
  }

  @Override
  public synchronized boolean remove(String key) {
    boolean existed = forget(key);
    if (existed) {
      publish(key, List.of());
    }
    return existed;
  }

  private boolean forget(String key) {
    Entry entry = entries.remove(key);
    if (entry != null) {
      entry.batch.policies().forEach(policy -> byPolicyAndKey.remove(policy.toString(), key));
    }
    return entry != null;
  }

  private void publish(String key, List<Unit> units) {
    revision = revision.with(key, units);
    current = new CompiledSet(revision::units, kinds.settings());
  }
}
