package dev.pratique.kubernetes.internal.background.change;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored {@link Generation}s, found by the resources that they concern. For one thread. */
final class Ledger {
  private static final String TYPE = "generation";

  /** Stored beside the generation, so that 0.1.0 can still read that after a rollback. */
  private static final String RULE_VERSION = "ruleVersion";

  private static final String BASIS = "basis";
  private static final int LARGEST_STORED_TRIGGER = 32 << 10;

  /**
   * The last time that a rule applied to a trigger. It is too large to hold for all triggers.
   *
   * @param trigger as it was, or its {@linkplain Outlines outline}; missing if 0.1.0 stored it
   */
  record LastRun(JsonNode review, JsonNode trigger) {
    /** Returns its request. What was not kept of the trigger is taken from the stored one. */
    TriggerRequest asItWas(JsonNode stored) {
      return new TriggerRequest(Outlines.complete(trigger, stored), review);
    }
  }

  private final StateStore store;
  private final Map<String, Generation> byName = new HashMap<>();
  private final SetMultimap<ResourceId, String> byResource = HashMultimap.create();

  /** The triggers of which only an outline is stored, for as long as there is room. */
  private final Cache<String, byte[]> unstored =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .<String, byte[]>weigher((name, trigger) -> trigger.length)
          .build();

  Ledger(StateStore store) {
    this.store = store;
  }

  void load() {
    store.forEach(
        TYPE,
        entry -> {
          ObjectNode generation = (ObjectNode) entry.path("generation");
          generation.put(RULE_VERSION, entry.path(RULE_VERSION).asText(""));
          generation.set(
              BASIS, entry.has(BASIS) ? entry.get(BASIS) : Trees.of(Generation.Basis.NONE));
          index(Trees.convert(generation, Generation.class));
        });
  }

  Optional<Generation> get(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  List<Generation> all() {
    return List.copyOf(byName.values());
  }

  List<Generation> concerning(ResourceId id) {
    return Stream.of(
            id,
            new ResourceId(id.group(), id.kind(), id.namespace(), ""),
            new ResourceId(id.group(), id.kind(), "", ""))
        .flatMap(key -> byResource.get(key).stream())
        .distinct()
        .map(name -> requireNonNull(byName.get(name)))
        .toList();
  }

  LastRun lastRun(Generation generation) {
    JsonNode entry = store.get(TYPE, generation.name()).orElse(Trees.object());
    byte[] whole = unstored.getIfPresent(generation.name());
    return new LastRun(
        entry.path("review"), whole == null ? entry.path("trigger") : Trees.parse(whole));
  }

  void put(Generation generation, LastRun run) {
    ObjectNode entry = Trees.object();
    ObjectNode fields = (ObjectNode) Trees.of(generation);
    entry.set(RULE_VERSION, fields.remove(RULE_VERSION));
    entry.set(BASIS, fields.remove(BASIS));
    entry.set("generation", fields);
    entry.set(
        "review",
        run.review().has("request") ? Outlines.withoutSecrets(run.review()) : Trees.object());
    byte[] whole = null;
    if (run.trigger() instanceof ObjectNode given) {
      ObjectNode trigger = given.deepCopy();
      Trees.child(trigger, "metadata").remove("managedFields");
      byte[] json = Trees.bytes(trigger);
      boolean storable = !Outlines.isSecret(trigger) && json.length <= LARGEST_STORED_TRIGGER;
      entry.set("trigger", storable ? trigger : Outlines.of(trigger));
      whole = storable ? null : json;
    }
    store.put(TYPE, generation.name(), entry);
    index(generation);
    if (whole != null) {
      unstored.put(generation.name(), whole);
    }
  }

  void remove(Generation generation) {
    store.remove(TYPE, generation.name());
    forget(generation.name());
  }

  private void index(Generation generation) {
    String name = generation.name();
    forget(name);
    byName.put(name, generation);
    generation.refs().forEach(ref -> byResource.put(ResourceId.of(ref), name));
  }

  private void forget(String name) {
    unstored.invalidate(name);
    Generation earlier = byName.remove(name);
    if (earlier != null) {
      earlier.refs().forEach(ref -> byResource.remove(ResourceId.of(ref), name));
    }
  }
}
