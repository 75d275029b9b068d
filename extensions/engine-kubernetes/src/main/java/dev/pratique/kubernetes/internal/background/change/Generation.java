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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one synchronizing rule made for one trigger. It is stored, because nothing else could tell a
 * new leader that a resource has been deleted, or who asked for it.
 *
 * @param ruleVersion the {@linkplain Policy#specDigest digest} of the policy at the time
 * @param triggerState the trigger's {@linkplain #stateOf state} at the time
 * @param sources what the targets are cloned from; an empty name stands for any
 */
record Generation(
    RuleId rule,
    String ruleVersion,
    Ref trigger,
    String triggerUid,
    String triggerState,
    List<Target> targets,
    List<Ref> sources) {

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

    ResourceId id() {
      return ResourceId.of(ref);
    }
  }

  static String name(RuleId rule, String triggerUid) {
    return Trees.hash(Trees.of(List.of(rule, triggerUid)));
  }

  String name() {
    return name(rule, triggerUid);
  }

  Generation with(String ruleVersion, List<Target> targets) {
    return new Generation(rule, ruleVersion, trigger, triggerUid, triggerState, targets, sources);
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
        rule, ruleVersion, trigger, triggerUid, stateOf(stored), targets, sources);
  }

  boolean hasTarget(ResourceId id) {
    return targets.stream().anyMatch(target -> target.id().equals(id));
  }

  /** Returns the resources whose changes matter. */
  Stream<Ref> refs() {
    return Stream.of(Stream.of(trigger), targets.stream().map(Target::ref), sources.stream())
        .flatMap(refs -> refs);
  }
}
