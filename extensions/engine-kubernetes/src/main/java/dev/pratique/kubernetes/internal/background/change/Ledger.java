package dev.pratique.kubernetes.internal.background.change;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The stored {@link Generation}s, found by the resources that they concern. For one thread. */
final class Ledger {
  private static final String TYPE = "generation";

  private final StateStore store;
  private final Map<String, Generation> byName = new HashMap<>();
  private final SetMultimap<Ref, String> byRef = HashMultimap.create();

  Ledger(StateStore store) {
    this.store = store;
  }

  void load() {
    store.forEach(TYPE, entry -> index(Trees.convert(entry.path("generation"), Generation.class)));
  }

  Optional<Generation> get(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  List<Generation> all() {
    return List.copyOf(byName.values());
  }

  Set<Ref> refs() {
    return Set.copyOf(byRef.keySet());
  }

  List<Generation> concerning(Ref ref) {
    return Stream.of(ref, ref.withName(""), ref.withName("").withNamespace(""))
        .flatMap(key -> byRef.get(key).stream())
        .distinct()
        .map(name -> requireNonNull(byName.get(name)))
        .toList();
  }

  /** Returns the request that last ran the rule, which is too large to hold for all triggers. */
  JsonNode review(Generation generation) {
    return store.get(TYPE, generation.name()).orElse(Trees.object()).path("review");
  }

  void put(Generation generation, Cause cause) {
    ObjectNode entry = Trees.object();
    entry.set("generation", Trees.of(generation));
    entry.set("review", cause.withoutResource());
    store.put(TYPE, generation.name(), entry);
    index(generation);
  }

  void remove(Generation generation) {
    store.remove(TYPE, generation.name());
    forget(generation.name());
  }

  private void index(Generation generation) {
    String name = generation.name();
    forget(name);
    byName.put(name, generation);
    generation.refs().forEach(ref -> byRef.put(ref, name));
  }

  private void forget(String name) {
    Generation earlier = byName.remove(name);
    if (earlier != null) {
      earlier.refs().forEach(ref -> byRef.remove(ref, name));
    }
  }
}
