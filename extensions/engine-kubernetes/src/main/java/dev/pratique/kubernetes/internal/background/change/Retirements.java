package dev.pratique.kubernetes.internal.background.change;

import static java.util.Objects.requireNonNull;

import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides at one moment, for all its triggers, that a removed rule's resources are to go. Deleting
 * them takes a while, in which the policy may be created again or the leader replaced; the decision
 * is stored so that it holds all the same. For one thread.
 */
final class Retirements {
  private static final String TYPE = "retirement";

  private record Decision(RuleId rule, Set<String> generations) {}

  private final StateStore store;
  private final Map<RuleId, Set<String>> pending = new HashMap<>();

  Retirements(StateStore store) {
    this.store = store;
  }

  void load(Ledger ledger) {
    store.forEach(
        TYPE,
        content -> {
          Decision decision = Trees.convert(content, Decision.class);
          Set<String> left = new HashSet<>(decision.generations());
          left.removeIf(name -> ledger.get(name).isEmpty());
          pending.put(decision.rule(), left);
        });
    List.copyOf(pending.keySet()).forEach(this::forgetIfDone);
  }

  void decide(RuleId rule, List<Generation> generations) {
    Set<String> names = generations.stream().map(Generation::name).collect(Collectors.toSet());
    save(rule, new HashSet<>(names));
  }

  boolean includes(Generation generation) {
    return pending.getOrDefault(generation.rule(), Set.of()).contains(generation.name());
  }

  /** Takes in that a generation is gone from the ledger. */
  void done(Generation generation) {
    if (includes(generation)) {
      requireNonNull(pending.get(generation.rule())).remove(generation.name());
      forgetIfDone(generation.rule());
    }
  }

  /** Takes a generation out of the decision before a policy of the same name makes it anew. */
  void revoke(RuleId rule, String generation) {
    if (pending.containsKey(rule)) {
      Set<String> left = new HashSet<>(pending.get(rule));
      left.remove(generation);
      save(rule, left);
      forgetIfDone(rule);
    }
  }

  private void save(RuleId rule, Set<String> generations) {
    store.put(TYPE, nameOf(rule), Trees.of(new Decision(rule, generations)));
    pending.put(rule, generations);
  }

  private void forgetIfDone(RuleId rule) {
    if (requireNonNull(pending.get(rule)).isEmpty()) {
      store.remove(TYPE, nameOf(rule));
      pending.remove(rule);
    }
  }

  private static String nameOf(RuleId rule) {
    return Trees.hash(Trees.of(rule));
  }
}
