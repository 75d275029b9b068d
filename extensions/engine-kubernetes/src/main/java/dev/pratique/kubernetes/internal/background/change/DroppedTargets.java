package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Judges the targets that a rule no longer names. That alone is no evidence: a default may have
 * covered a failed lookup, or the target may have made its own condition false. It has to follow
 * from a change to the trigger, to a clone's source or to the policy. For one thread.
 *
 * <p>The earlier trigger is kept, and can be evaluated again. An earlier source or policy is not,
 * so its change counts only against a target that the rule {@linkplain Generation.Basis#named
 * named} up to then.
 */
final class DroppedTargets {
  private final BackgroundContext context;
  private final Ledger ledger;
  private final Evidence evidence;

  DroppedTargets(BackgroundContext context, Ledger ledger, Evidence evidence) {
    this.context = context;
    this.ledger = ledger;
    this.evidence = evidence;
  }

  /** Returns whether what a run leaves out might be there in the next. */
  static boolean isInDoubt(List<RuleResult> results) {
    return Results.anyFailed(results) || Results.anyMissedData(results);
  }

  /** Returns which of the dropped targets are to be deleted. */
  List<Generation.Target> withEvidence(
      List<Generation.Target> dropped, Generation known, SeededRun now, boolean edited) {
    List<RuleResult> results = now.run().results();
    Supplier<Predicate<String>> byTrigger = Suppliers.memoize(() -> droppedByTrigger(known, now));
    Map<String, String> named = isInDoubt(results) ? Map.of() : known.basis().named();
    return dropped.stream()
        .filter(it -> it.source() == null || evidence.isServed(it.source()))
        .filter(
            it ->
                known.basis().condemned().contains(it.key())
                    || (edited && named.containsKey(it.key()))
                    || sourceHasChanged(it, named)
                    || (!Results.anyFailed(results) && byTrigger.get().test(it.key())))
        .toList();
  }

  private Predicate<String> droppedByTrigger(Generation known, SeededRun now) {
    Rule rule = now.run().rule();
    String seed = known.basis().seed().value();
    TriggerRequest earlier = ledger.lastRun(known).asItWas(now.run().trigger().resource());
    SeededRun then = SeededRun.with(seed, context, rule, earlier);
    if (Results.anyMissedData(now.run().results())
        && !Results.anyMissedData(then.run().results())) {
      return key -> false;
    }
    Set<String> keys = Set.copyOf(then.targetKeys());
    // Names that come from the time, or from a seed that was not kept, would pile up.
    boolean namesAreNeverRepeated =
        !known.targetKeys().containsAll(keys)
            && !then.targetKeys().equals(SeededRun.with(seed, context, rule, earlier).targetKeys());
    return key -> namesAreNeverRepeated || keys.contains(key);
  }

  private boolean sourceHasChanged(Generation.Target target, Map<String, String> named) {
    Ref source = target.source();
    String before = named.getOrDefault(target.key(), "");
    JsonNode stored = source == null || before.isEmpty() ? null : evidence.look(source).stored();
    // In another version the same source reads differently.
    return stored != null && Ref.of(stored).equals(source) && !stateOf(stored).equals(before);
  }

  /**
   * Leaves out the label that cloning itself adds, and a Secret's data, which a hash would betray.
   */
  private static String stateOf(JsonNode source) {
    ObjectNode state = (Outlines.isSecret(source) ? Outlines.of(source) : source).deepCopy();
    Trees.child(Trees.child(state, "metadata"), "labels").remove(Desired.CLONE_SOURCE);
    return Trees.fingerprint(state);
  }

  /** Returns the targets of a run that a change of their source or of the policy can take away. */
  Map<String, String> namedBy(SeededRun now) {
    Rule rule = now.run().rule();
    List<Ref> fixed = CloneSources.of(rule, context.catalog()).toList();
    Map<String, String> named = new HashMap<>();
    for (Desired desired : now.desired()) {
      JsonNode source = desired.source().filter(it -> !fixed.contains(Ref.of(it))).orElse(null);
      if (source != null || rule.background().deletesDroppedTargets()) {
        named.put(desired.target().key(), source == null ? "" : stateOf(source));
      }
    }
    return named;
  }

  /** Leaves out the targets that the rule no longer names just because they have been created. */
  Map<String, String> stillNamed(Map<String, String> named, SeededRun before) {
    RuleRun run = before.run();
    if (named.isEmpty() || run.written().isEmpty()) {
      return named;
    }
    List<RuleResult> results =
        context.probe(run.rule(), run.trigger().request(), new SeededRandom(before.seed().value()));
    String version = run.rule().policy().specDigest();
    if (isInDoubt(results)
        || context
            .find(RuleId.of(run.rule()))
            .filter(it -> it.policy().specDigest().equals(version))
            .isEmpty()) {
      return named;
    }
    RuleRun after = new RuleRun(run.rule(), run.trigger(), results);
    Set<String> keys = Set.copyOf(SeededRun.keysOf(Desired.in(after, context.catalog())));
    Map<String, String> still = new HashMap<>(named);
    for (Desired desired : before.desired()) {
      if (!keys.contains(desired.target().key()) && !sourceHasChanged(desired.target(), named)) {
        still.remove(desired.target().key());
      }
    }
    return still;
  }
}
