package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Phase;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.Workplace;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps the resources of rules with {@code synchronize} in step with their trigger, source and
 * policy. Each pass works from what is stored now, so events only say when to look. All methods run
 * on the one queue, which is why no event can slip between a read and the ledger's knowing of it.
 */
final class Synchronizer {
  private static final Logger LOG = System.getLogger(Synchronizer.class.getName());
  static final String GONE = "gone";

  private final Workplace place;
  private final WorkQueue queue;
  private final Ledger ledger;
  private final Targets targets;
  private final Consumer<Ref> watch;

  /** For each generation, the fingerprints of the sources that it last copied. */
  private final Map<String, Map<Ref, String>> copied = new HashMap<>();

  Synchronizer(
      Workplace place, WorkQueue queue, Ledger ledger, Targets targets, Consumer<Ref> watch) {
    this.place = place;
    this.queue = queue;
    this.ledger = ledger;
    this.targets = targets;
    this.watch = watch;
  }

  /** Takes in that a resource now has this fingerprint, or is {@link #GONE}. */
  void observed(Ref ref, String state) {
    for (Generation generation : ledger.concerning(ref)) {
      boolean expected =
          generation.hasTarget(ref)
              ? targets.isAsLeft(ref, state)
              : generation.trigger().equals(ref)
                  ? generation.triggerState().equals(state)
                  : state.equals(copied.getOrDefault(generation.name(), Map.of()).get(ref));
      if (!expected) {
        revisit(generation);
      }
    }
  }

  void revisit(Generation generation) {
    String name = generation.name();
    queue.add(
        "synchronizing " + generation.rule() + " for " + generation.trigger() + " (" + name + ")",
        () -> ledger.get(name).ifPresent(this::replay));
  }

  private void replay(Generation generation) {
    JsonNode trigger =
        place
            .resources()
            .find(generation.trigger())
            .filter(stored -> Trees.uid(stored).equals(generation.triggerUid()))
            .orElse(null);
    Rule rule = place.find(generation.rule()).orElse(null);
    if (trigger == null) {
      retire(generation, target -> true);
    } else if (rule == null) {
      PolicyId policy = generation.rule().policy();
      if (place.policies().isRemoved(policy) || place.policies().find(policy).isPresent()) {
        retire(generation, Synchronizer::goesWithPolicy);
      }
    } else if (!new RuleSettings(rule).synchronizes()) {
      retire(generation, target -> false);
    } else if (!Trees.isTerminating(trigger)) {
      replay(generation, rule, new Cause(trigger, ledger.review(generation)));
    }
  }

  private void replay(Generation generation, Rule rule, Cause cause) {
    List<RuleResult> results = place.evaluate(rule, Phase.GENERATE, cause.request());
    boolean triggerChanged = !generation.triggerState().equals(Trees.fingerprint(cause.resource()));
    if (applies(results)) {
      apply(rule, cause, results, false);
    } else if (triggerChanged) {
      retire(generation, target -> true);
    } else if (results.isEmpty()) {
      // Unless the rule itself has only just been replaced, and the next pass will tell.
      if (place.find(generation.rule()).filter(rule::equals).isPresent()) {
        retire(generation, Synchronizer::goesWithPolicy);
      }
    } else {
      // A precondition often says "there is none yet", which the target itself has made false.
      record(generation.withTargets(withoutOrphanedClones(generation.targets())), cause);
    }
  }

  /** Acts on an admitted request, or on a trigger that was found. */
  void run(Rule rule, Cause cause, List<RuleResult> results) {
    Optional<Generation> known =
        ledger.get(Generation.name(RuleId.of(rule), Trees.uid(cause.resource())));
    if (cause.review().isMissingNode() && known.isPresent()) {
      revisit(known.get());
    } else if (applies(results) && !Trees.isTerminating(cause.resource())) {
      apply(rule, cause, results, true);
    }
  }

  private static boolean applies(List<RuleResult> results) {
    return results.stream().anyMatch(result -> result.status() != Status.SKIP);
  }

  private void apply(Rule rule, Cause cause, List<RuleResult> results, boolean newRequest) {
    RuleSettings settings = new RuleSettings(rule);
    List<Desired> desired = Desired.in(results, cause, place.connection().catalog());
    Generation wanted = generation(settings, cause, desired);
    List<Generation.Target> obsolete =
        ledger.get(wanted.name()).map(Generation::targets).orElse(List.of()).stream()
            .filter(target -> !wanted.hasTarget(target.ref()))
            .toList();
    boolean failed = results.stream().anyMatch(Attempts::failed);

    // The ledger comes first, so that a crash cannot leave a resource that nobody knows of.
    Generation all = wanted.withTargets(concat(wanted.targets(), obsolete));
    if (newRequest) {
      ledger.put(all, cause);
    }
    record(all, cause);
    Map<Ref, String> sources = new HashMap<>();
    desired.forEach(
        it -> it.source().ifPresent(at -> sources.put(Ref.of(at), Trees.fingerprint(at))));
    copied.put(wanted.name(), sources);
    Attempts.each(desired, it -> targets.synchronize(it, settings));

    if (!failed) {
      Attempts.each(obsolete, targets::delete);
      record(wanted, cause);
      return;
    }
    record(wanted.withTargets(concat(wanted.targets(), withoutOrphanedClones(obsolete))), cause);
    if (wanted.sources().stream().anyMatch(source -> !source.name().isEmpty() && isGone(source))) {
      LOG.log(Level.INFO, "{0} waits for its source, for {1}", wanted.rule(), wanted.trigger());
    } else {
      Attempts.requireSuccess(results);
    }
  }

  private Generation generation(RuleSettings settings, Cause cause, List<Desired> desired) {
    RuleId rule = RuleId.of(settings.rule());
    String uid = Trees.uid(cause.resource());
    Set<Ref> sources = new LinkedHashSet<>(settings.cloneSources(place.connection().catalog()));
    desired.forEach(it -> it.source().map(Ref::of).ifPresent(sources::add));
    if (desired.isEmpty()) {
      ledger.get(Generation.name(rule, uid)).ifPresent(known -> sources.addAll(known.sources()));
    }
    return new Generation(
        rule,
        Ref.of(cause.resource()),
        uid,
        Trees.fingerprint(cause.resource()),
        desired.stream().map(Desired::target).toList(),
        List.copyOf(sources));
  }

  private void record(Generation generation, Cause cause) {
    if (!ledger.get(generation.name()).equals(Optional.of(generation))) {
      ledger.put(generation, cause);
    }
    generation.refs().forEach(watch);
  }

  /** Deletes the clones whose source is gone, and returns the other targets. */
  private List<Generation.Target> withoutOrphanedClones(List<Generation.Target> known) {
    List<Generation.Target> kept = new ArrayList<>();
    for (Generation.Target target : known) {
      Ref source = target.source();
      if (source != null && isGone(source)) {
        targets.delete(target);
      } else {
        kept.add(target);
      }
    }
    return kept;
  }

  private boolean isGone(Ref ref) {
    return place.resources().find(ref).isEmpty();
  }

  private static boolean goesWithPolicy(Generation.Target target) {
    return !target.outlivesPolicy();
  }

  private void retire(Generation generation, Predicate<Generation.Target> toDelete) {
    Attempts.each(generation.targets().stream().filter(toDelete).toList(), targets::delete);
    generation.targets().forEach(target -> targets.forget(target.ref()));
    ledger.remove(generation);
    copied.remove(generation.name());
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
