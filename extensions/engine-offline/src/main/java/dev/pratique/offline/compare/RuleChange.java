package dev.pratique.offline.compare;

import dev.pratique.Incubating;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How the result of some old rules differs from that of the new ones in their place. Immutable. */
@Incubating
public final class RuleChange {
  /** What some rules did with a request, from the least to the most severe. */
  public enum Effect {
    /** They did not match, or changed nothing and did not object. */
    ALLOWS,
    /** They patched the resource, or wrote others. */
    WRITES,
    /** They failed or warned, without denying. */
    FLAGS,
    /** They could not be evaluated, without denying. */
    ERRS,
    /** They denied the request because they could not be evaluated. */
    DENIES_BY_ERROR,
    /** They failed, and denied the request. */
    DENIES
  }

  private final RulePairs.Pair pair;
  private final Effect before;
  private final Effect after;
  private final String message;

  private RuleChange(RulePairs.Pair pair, Effect before, Effect after, String message) {
    this.pair = pair;
    this.before = before;
    this.after = after;
    this.message = message;
  }

  /**
   * Takes whether what is patched or generated differs, for which any rule that writes may be to
   * blame.
   */
  static List<RuleChange> between(
      PolicyEffects before, PolicyEffects after, RulePairs pairs, boolean writesDiffer) {
    Map<RulePairs.Pair, List<RuleResult>> old = byPair(before, pairs, true);
    Map<RulePairs.Pair, List<RuleResult>> now = byPair(after, pairs, false);
    old.keySet().forEach(pair -> now.putIfAbsent(pair, List.of()));
    List<RuleChange> changes = new ArrayList<>();
    List<RuleChange> suspects = new ArrayList<>();
    now.forEach(
        (pair, results) -> {
          Optional<RuleResult> was = severest(old.getOrDefault(pair, List.of()));
          Optional<RuleResult> is = severest(results);
          Effect first = was.map(RuleChange::effect).orElse(Effect.ALLOWS);
          Effect second = is.map(RuleChange::effect).orElse(Effect.ALLOWS);
          Optional<RuleResult> telling =
              is.filter(PolicyEffects::isProblem).or(() -> was.filter(PolicyEffects::isProblem));
          RuleChange change =
              new RuleChange(
                  pair, first, second, telling.map(result -> result.message().strip()).orElse(""));
          if (first != second && (telling.isPresent() || writesDiffer)) {
            changes.add(change);
          } else if (writesDiffer && first == Effect.WRITES) {
            suspects.add(change);
          }
        });
    if (changes.stream()
        .noneMatch(change -> change.before == Effect.WRITES || change.after == Effect.WRITES)) {
      changes.addAll(suspects);
    }
    changes.sort(Comparator.comparing(RuleChange::policy));
    return List.copyOf(changes);
  }

  private static Map<RulePairs.Pair, List<RuleResult>> byPair(
      PolicyEffects effects, RulePairs pairs, boolean isOld) {
    Map<RulePairs.Pair, List<RuleResult>> grouped = new LinkedHashMap<>();
    effects
        .results()
        .forEach(
            result ->
                grouped
                    .computeIfAbsent(pairs.of(result.rule(), isOld), unseen -> new ArrayList<>())
                    .add(result));
    return grouped;
  }

  private static Optional<RuleResult> severest(List<RuleResult> results) {
    return results.stream().max(Comparator.comparing(RuleChange::effect));
  }

  private static Effect effect(RuleResult result) {
    if (!PolicyEffects.isProblem(result)) {
      return result.patchedResource().isPresent()
              || !result.changes().isEmpty()
              || PolicyEffects.deletes(result)
          ? Effect.WRITES
          : Effect.ALLOWS;
    }
    if (result.status() == Status.ERROR) {
      return result.denies() ? Effect.DENIES_BY_ERROR : Effect.ERRS;
    }
    return result.denies() ? Effect.DENIES : Effect.FLAGS;
  }

  /** Returns the qualified name of the old policy, or of the new one if it replaces none. */
  public String policy() {
    return pair.policy;
  }

  /** Returns the names of the old rules; none if the new ones replace nothing. */
  public List<String> oldRules() {
    return List.copyOf(pair.oldNames);
  }

  /** Returns the names of the new rules or CEL policies; none if the old ones are dropped. */
  public List<String> newRules() {
    return List.copyOf(pair.newNames);
  }

  /** Returns what the old rules did. */
  public Effect before() {
    return before;
  }

  /** Returns what the new rules did. If both wrote, they may have written something else. */
  public Effect after() {
    return after;
  }

  /** Returns the new objection, or else the old one; empty if neither side objects. */
  public String message() {
    return message;
  }
}
