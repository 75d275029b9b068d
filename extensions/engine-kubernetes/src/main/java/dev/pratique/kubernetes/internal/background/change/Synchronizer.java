package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the resources of rules with {@code synchronize} in step with their trigger, source and
 * policy.
 *
 * <h2>Design</h2>
 *
 * <p>The {@link Ledger} has a {@link Generation} for each rule and trigger. It is written before
 * the targets are, so that a crash cannot leave a resource that nobody knows of. To synchronize is
 * to <i>replay</i> a generation: read the trigger as it is stored now, evaluate the rule for the
 * user who last set it off, and write what differs. A replay depends on no event, so watches only
 * say when to look, and a missed event costs nothing but time. All methods run on the one queue,
 * which is why no event can slip between a read and the ledger's knowing of it.
 *
 * <p>A target is deleted only on one of these pieces of evidence, and only while it still has the
 * labels that it was given:
 *
 * <ul>
 *   <li>The API server says that its trigger or its clone's source does not exist.
 *   <li>The rule ran without an error, and no longer names it. A change has to be the cause; see
 *       {@link DroppedTargets}.
 *   <li>The rule has been removed; see {@link Retirements}.
 *   <li>The trigger has changed so that the rule no longer applies. That the rule does not apply is
 *       not enough, since a precondition often says "there is none yet", which the target itself
 *       has made false. So the trigger as it was when the rule last applied is evaluated too, now
 *       and for the same user. Only if that one gets further is the trigger's change the cause.
 * </ul>
 *
 * <p>Without evidence the targets stay, and so does the generation, to be judged again later.
 */
final class Synchronizer {
  private static final Logger LOG = System.getLogger(Synchronizer.class.getName());

  /** The fingerprint of a resource that does not exist. */
  static final String GONE = "gone";

  /** Lets a policy that is replaced by deleting and creating it keep its resources. */
  private static final Duration REPLACEMENT = Duration.ofSeconds(1);

  /** How long the request that deleted a trigger gets to arrive. */
  private static final Duration HAND_OVER = Duration.ofSeconds(5);

  /** How far a trigger gets in a rule. */
  private enum Progress {
    UNMATCHED,
    SKIPPED,
    APPLIED;

    static Progress of(List<RuleResult> results) {
      if (Results.anyRan(results) && !Results.anyFailed(results)) {
        return APPLIED;
      }
      return results.isEmpty() || Results.anyFailed(results) ? UNMATCHED : SKIPPED;
    }
  }

  private final BackgroundContext context;
  private final WorkQueue queue;
  private final Ledger ledger;
  private final Consumer<RuleRun> observer;
  private final Consumer<Ref> watch;
  private final Targets targets;
  private final Evidence evidence;
  private final DroppedTargets droppedTargets;
  private final Retirements retirements;

  /** For each generation, the fingerprints that its last replay read or left. */
  private final Map<String, Map<ResourceId, String>> expected = new HashMap<>();

  /** For each generation whose trigger is gone, until when to wait to hear who deleted it. */
  private final Map<String, Instant> awaitingDeleter = new HashMap<>();

  /** Whether each rule, when last seen, wanted its resources to outlive it. */
  private final Cache<RuleId, Boolean> orphaning =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  Synchronizer(
      BackgroundContext context,
      WorkQueue queue,
      Ledger ledger,
      Consumer<RuleRun> observer,
      Consumer<Ref> watch) {
    this.context = context;
    this.queue = queue;
    this.ledger = ledger;
    this.observer = observer;
    this.watch = watch;
    this.targets = new Targets(context.resources());
    this.evidence = new Evidence(context);
    this.droppedTargets = new DroppedTargets(context, ledger, evidence);
    this.retirements = new Retirements(context.state());
  }

  void load() {
    ledger.load();
    retirements.load(ledger);
  }

  /** Takes in that a resource now has this fingerprint, or is {@link #GONE}. */
  void observed(ResourceId id, String fingerprint) {
    for (Generation generation : ledger.concerning(id)) {
      evidence.watched(id, fingerprint.equals(GONE));
      if (!fingerprint.equals(expected.getOrDefault(generation.name(), Map.of()).get(id))) {
        revisit(generation);
      }
    }
  }

  void revisit(Generation generation) {
    schedule(generation, Duration.ZERO);
  }

  private void schedule(Generation generation, Duration delay) {
    String name = generation.name();
    queue.add(
        "synchronizing " + generation.rule() + " for " + generation.trigger() + " (" + name + ")",
        delay,
        () -> ledger.get(name).ifPresent(this::replay));
  }

  /**
   * Notes which rules keep their resources when they are removed. A policy is often told to and
   * then deleted at once, before its generations have been replayed. Any thread may call this.
   */
  void rulesChanged() {
    context
        .rules(Rule.Type.GENERATE)
        .filter(this::isSound)
        .forEach(
            rule ->
                orphaning.put(
                    RuleId.of(rule),
                    !rule.background().synchronizes() || rule.background().orphansTargets()));
  }

  /** Has the resources of a rule that is not in force deleted, if it turns out to be removed. */
  void ruleIsMissing(RuleId rule) {
    queue.add(
        "retiring " + rule,
        REPLACEMENT,
        () -> {
          List<Generation> made =
              ledger.all().stream().filter(it -> it.rule().equals(rule)).toList();
          if (made.isEmpty() || !evidence.isRemoved(rule)) {
            return;
          }
          if (orphaning.asMap().getOrDefault(rule, false)) {
            Attempts.each(made, generation -> retire(generation, target -> false));
          } else {
            retirements.decide(rule, made);
            made.forEach(this::revisit);
          }
        });
  }

  /**
   * Takes in who deleted a trigger. As in Kyverno, a user whom the rule leaves out undoes nothing.
   */
  void triggerDeleted(Rule rule, TriggerRequest deletion) {
    ledger
        .get(Generation.name(RuleId.of(rule), Trees.uid(deletion.resource())))
        .ifPresent(
            generation -> {
              TriggerRequest last =
                  new TriggerRequest(deletion.resource(), ledger.lastRun(generation).review());
              if (!context.probe(rule, last.request()).isEmpty()
                  && context.probe(rule, last.byUserOf(deletion).request()).isEmpty()) {
                retire(generation, target -> false);
              } else {
                awaitingDeleter.put(generation.name(), Instant.MIN);
                revisit(generation);
              }
            });
  }

  /** Acts on an admitted request, or on a trigger that was found. */
  void run(Rule rule, TriggerRequest request) {
    JsonNode trigger = request.resource();
    String name = Generation.name(RuleId.of(rule), Trees.uid(trigger));
    Optional<Generation> known = ledger.get(name).filter(it -> !retirements.includes(it));
    boolean hasUser = request.review().path("request").has("userInfo");
    SeededRun seeded = SeededRun.of(context, rule, request, known);
    RuleRun run = seeded.run();
    if (request.wasFound() && !rule.background().appliesToExisting()) {
      adopt(name, seeded);
    } else if (!hasUser && known.isPresent()) {
      revisit(known.get());
    } else if (!Results.anyRan(run.results())) {
      observer.accept(run);
    } else if (!Trees.isTerminating(trigger)) {
      retirements.revoke(RuleId.of(rule), name);
      apply(seeded, true);
    }
  }

  /**
   * Takes up targets that the ledger lacks. It revives none that is being retired or has just been,
   * or a policy that is created again would get some of them back.
   */
  private void adopt(String name, SeededRun run) {
    if (ledger.get(name).isEmpty() && targets.anyExists(run.desired())) {
      apply(run, true);
    }
  }

  private void replay(Generation generation) {
    if (retirements.includes(generation)) {
      retire(generation, target -> !target.outlivesPolicy());
      return;
    }
    Evidence.Finding finding = evidence.look(generation.trigger());
    JsonNode trigger = finding.stored();
    Rule rule = context.find(generation.rule()).orElse(null);
    if (rule != null && !rule.background().synchronizes() && isSound(rule)) {
      retire(generation, target -> false);
    } else if (trigger == null
        ? finding.isGone()
        : !Trees.uid(trigger).equals(generation.triggerUid())) {
      if (rule == null && evidence.isRemoved(generation.rule())) {
        ruleIsMissing(generation.rule());
      } else if (rule == null || !awaitsDeleter(generation, rule)) {
        retire(generation, target -> true);
      }
    } else if (trigger != null && rule != null && isSound(rule) && !Trees.isTerminating(trigger)) {
      replay(generation, rule, trigger);
    }
  }

  /** Returns whether the rule's policy compiled, so that its settings are what its author meant. */
  private boolean isSound(Rule rule) {
    return rule.background().synchronizes()
        || !context.policies().refused().containsKey(PolicyId.of(rule.policy()).toString());
  }

  private boolean awaitsDeleter(Generation generation, Rule rule) {
    Instant now = context.now();
    if (!rule.policy().dependsOnUser()
        || !now.isBefore(
            awaitingDeleter.computeIfAbsent(generation.name(), name -> now.plus(HAND_OVER)))) {
      return false;
    }
    schedule(generation, Duration.ofSeconds(1));
    return true;
  }

  private void replay(Generation generation, Rule rule, JsonNode stored) {
    Ledger.LastRun last = ledger.lastRun(generation);
    TriggerRequest trigger = new TriggerRequest(stored, last.review());
    SeededRun seeded = SeededRun.of(context, rule, trigger, Optional.of(generation));
    RuleRun run = seeded.run();
    if (Results.anyRan(run.results())) {
      apply(seeded, false);
    } else if (hasLeftTheRule(generation, last, run)) {
      retire(generation, target -> true);
    } else {
      String fingerprint = Trees.fingerprint(stored);
      Generation kept =
          generation.with(generation.ruleVersion(), withoutOrphanedClones(generation.targets()));
      boolean firstSight = last.trigger().isMissingNode() && generation.hasSeen(stored);
      if (firstSight || !kept.equals(generation)) {
        ledger.put(firstSight ? kept.withStateOf(stored) : kept, firstSight ? lastRun(run) : last);
      }
      expected.put(generation.name(), Map.of(ResourceId.of(generation.trigger()), fingerprint));
    }
  }

  private boolean hasLeftTheRule(Generation generation, Ledger.LastRun last, RuleRun now) {
    JsonNode stored = now.trigger().resource();
    // A rule may name the retired version, and then match no trigger whatever it says.
    if (!Ref.of(stored).equals(generation.trigger()) || generation.hasSeen(stored)) {
      return false;
    }
    if (last.trigger().isMissingNode()) {
      // Of the earlier trigger, a generation of 0.1.0 says only that it matched.
      return now.results().isEmpty();
    }
    List<RuleResult> then = context.evaluate(now.rule(), last.asItWas(stored).request());
    return Progress.of(then).compareTo(Progress.of(now.results())) > 0
        && (Results.anyMissedData(then) || !Results.anyMissedData(now.results()));
  }

  private void apply(SeededRun seeded, boolean newRequest) {
    RuleRun run = seeded.run();
    Generation wanted = generation(seeded);
    Generation known = ledger.get(wanted.name()).orElse(wanted);
    boolean failed = Results.anyFailed(run.results());
    Set<String> named = wanted.targetKeys();
    List<Generation.Target> dropped =
        known.targets().stream().filter(target -> !named.contains(target.key())).toList();
    boolean edited = !known.ruleVersion().equals(wanted.ruleVersion());
    if (edited && !failed && !run.rule().background().deletesDroppedTargets()) {
      // As in Kyverno, what an edit of a classic rule no longer names is left to its owner.
      withoutOrphanedClones(dropped);
      dropped = List.of();
    }
    List<Generation.Target> toDelete = droppedTargets.withEvidence(dropped, known, seeded, edited);
    Set<String> condemned =
        toDelete.stream().map(Generation.Target::key).collect(Collectors.toSet());
    List<Generation.Target> undecided =
        dropped.stream().filter(target -> !condemned.contains(target.key())).toList();

    // What a doubtful run leaves undecided is judged again, against the same trigger and policy.
    boolean postponed = DroppedTargets.isInDoubt(run.results()) && !undecided.isEmpty();
    String version = failed || postponed ? known.ruleVersion() : wanted.ruleVersion();
    Map<String, String> states = new HashMap<>(postponed ? known.basis().named() : Map.of());
    states.putAll(droppedTargets.namedBy(seeded));
    Ledger.LastRun last =
        postponed
            ? new Ledger.LastRun(lastRun(run).review(), ledger.lastRun(known).trigger())
            : lastRun(run);
    record(
        wanted
            .with(version, concat(wanted.targets(), dropped))
            .with(new Generation.Basis(seeded.seed(), states, condemned)),
        last,
        newRequest);

    write(seeded, wanted.name());
    Attempts.each(toDelete, this::delete);
    record(
        wanted
            .with(version, concat(wanted.targets(), withoutOrphanedClones(undecided)))
            .with(
                new Generation.Basis(
                    seeded.seed(), droppedTargets.stillNamed(states, seeded), Set.of())),
        last,
        false);
    if (failed && wanted.sources().stream().anyMatch(this::isMissing)) {
      LOG.log(Level.INFO, "{0} waits for its source, for {1}", wanted.rule(), wanted.trigger());
    } else {
      Results.requireSuccess(run);
    }
  }

  private void write(SeededRun seeded, String generation) {
    RuleRun run = seeded.run();
    Map<ResourceId, String> fingerprints = new HashMap<>();
    expected.put(generation, fingerprints);
    Consumer<JsonNode> expect =
        it -> fingerprints.put(ResourceId.of(Ref.of(it)), Trees.fingerprint(it));
    expect.accept(run.trigger().resource());
    seeded.desired().forEach(it -> it.source().ifPresent(expect));
    run.write(seeded.desired(), it -> targets.synchronize(it, run).ifPresent(expect), observer);
  }

  private boolean isMissing(Ref source) {
    return !evidence.isServed(source) || (!source.name().isEmpty() && evidence.isGone(source));
  }

  private Generation generation(SeededRun seeded) {
    RuleRun run = seeded.run();
    List<Desired> desired = seeded.desired();
    RuleId rule = RuleId.of(run.rule());
    JsonNode trigger = run.trigger().resource();
    Set<Ref> sources = new LinkedHashSet<>(CloneSources.of(run.rule(), context.catalog()).toList());
    desired.forEach(it -> it.source().map(Ref::of).ifPresent(sources::add));
    if (desired.isEmpty()) {
      ledger
          .get(Generation.name(rule, Trees.uid(trigger)))
          .ifPresent(known -> sources.addAll(known.sources()));
    }
    return new Generation(
        rule,
        run.rule().policy().specDigest(),
        Ref.of(trigger),
        Trees.uid(trigger),
        Generation.stateOf(trigger),
        desired.stream().map(Desired::target).toList(),
        List.copyOf(sources),
        Generation.Basis.NONE);
  }

  private void record(Generation generation, Ledger.LastRun run, boolean runIsNew) {
    if (runIsNew || !ledger.get(generation.name()).equals(Optional.of(generation))) {
      ledger.put(generation, run);
    }
    generation.refs().forEach(watch);
  }

  private static Ledger.LastRun lastRun(RuleRun run) {
    TriggerRequest trigger = run.trigger();
    return new Ledger.LastRun(
        trigger.wasFound()
            ? trigger.review()
            : Outlines.slim(trigger.review(), RuleRoles.needsOldObject(run.rule())),
        trigger.resource());
  }

  /** Deletes the clones whose source is gone, and returns the other targets. */
  private List<Generation.Target> withoutOrphanedClones(List<Generation.Target> known) {
    List<Generation.Target> kept = new ArrayList<>();
    for (Generation.Target target : known) {
      Ref source = target.source();
      if (source != null && evidence.isGone(source)) {
        delete(target);
      } else {
        kept.add(target);
      }
    }
    return kept;
  }

  /** Deletes a generated resource, unless its name has passed to someone else's. */
  private void delete(Generation.Target target) {
    JsonNode stored = evidence.look(target.ref()).stored();
    if (stored != null && target.owns(stored)) {
      context.resources().deleteUnchanged(stored, "Background");
    }
  }

  private void retire(Generation generation, Predicate<Generation.Target> toDelete) {
    Attempts.each(generation.targets().stream().filter(toDelete).toList(), this::delete);
    ledger.remove(generation);
    expected.remove(generation.name());
    awaitingDeleter.remove(generation.name());
    retirements.done(generation);
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
