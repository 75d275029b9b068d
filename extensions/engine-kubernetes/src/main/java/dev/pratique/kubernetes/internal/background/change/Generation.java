package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.ResourceId;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one synchronizing rule made for one trigger. It is stored, because nothing else could tell a
 * new leader that a resource has been deleted, or who asked for it.
 *
 * @param ruleVersion the {@linkplain Policy#specDigest digest} of the policy at the time
 * @param triggerState the trigger's {@linkplain #stateOf state} at the time
 * @param sources what the targets are cloned from; an empty name stands for any
 * @param basis what the next run is repeated from and judged by
 */
record Generation(
    RuleId rule,
    String ruleVersion,
    Ref trigger,
    String triggerUid,
    String triggerState,
    List<Target> targets,
    List<Ref> sources,
    Basis basis) {

  /**
   * What the random values of a run came from.
   *
   * @param targets a hash of the list of targets that the run named
   */
  record Seed(String value, String targets) {
    static final Seed NONE = new Seed("", "");
  }

  /**
   * What is known of the last run. Targets are given by their {@linkplain Target#key keys}.
   *
   * @param named the targets that it named, each with the state of its source if that can leave a
   *     list; see {@link DroppedTargets}
   * @param condemned the targets that it found evidence against, and may not have got to delete
   */
  record Basis(Seed seed, Map<String, String> named, Set<String> condemned) {
    static final Basis NONE = new Basis(Seed.NONE, Map.of(), Set.of());
  }

  /**
   * A generated resource.
   *
   * @param owner the labels that say whose it is
   */
  record Target(Ref ref, Map<String, String> owner, @Nullable Ref source, boolean outlivesPolicy) {
    boolean owns(JsonNode stored) {
      return owner.entrySet().stream()
          .allMatch(label -> Trees.label(stored, label.getKey()).equals(label.getValue()));
    }

    /** Names the resource in whatever version it is served. */
    String key() {
      return String.join("/", ResourceId.of(ref).group(), ref.kind(), ref.namespace(), ref.name());
    }
  }

  static String name(RuleId rule, String triggerUid) {
    return Trees.hash(Trees.of(List.of(rule, triggerUid)));
  }

  String name() {
    return name(rule, triggerUid);
  }

  Generation with(String ruleVersion, List<Target> targets) {
    return new Generation(
        rule, ruleVersion, trigger, triggerUid, triggerState, targets, sources, basis);
  }

  Generation with(Basis basis) {
    return new Generation(
        rule, ruleVersion, trigger, triggerUid, triggerState, targets, sources, basis);
  }

  /** Returns what changes when a trigger does. A Secret's hash would let a password be guessed. */
  static String stateOf(JsonNode trigger) {
    return Outlines.isSecret(trigger)
        ? "version " + Trees.metadata(trigger, "resourceVersion")
        : Trees.fingerprint(trigger);
  }

  /** Returns whether the trigger is as it was. 0.1.0 stored the fingerprint of a Secret too. */
  boolean hasSeen(JsonNode stored) {
    return triggerState.equals(stateOf(stored)) || triggerState.equals(Trees.fingerprint(stored));
  }

  Generation withStateOf(JsonNode stored) {
    return new Generation(
        rule, ruleVersion, trigger, triggerUid, stateOf(stored), targets, sources, basis);
  }

  Set<String> targetKeys() {
    return targets.stream().map(Target::key).collect(Collectors.toSet());
  }

  /** Returns the resources whose changes matter. */
  Stream<Ref> refs() {
    return Stream.of(Stream.of(trigger), targets.stream().map(Target::ref), sources.stream())
        .flatMap(refs -> refs);
  }
}
