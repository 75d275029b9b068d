package dev.pratique.internal.classic.autogen;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.ManifestsSpec;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.Matcher;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Decides which rules of a policy get versions for Pod controllers. */
public final class Autogen {
  /**
   * A rule for controllers, whose fields lie where those of its origin were written.
   *
   * @param narrowing keeps the rule's matcher to those controllers
   */
  public record Generated(RuleSpec origin, RuleSpec rule, UnaryOperator<Matcher> narrowing) {}

  private Autogen() {}

  /**
   * Returns whether a rule has the name of a generated one, as in a policy saved from an old
   * cluster.
   */
  public static boolean looksGenerated(RuleSpec rule) {
    return rule.name().text().startsWith("autogen-");
  }

  public static List<Generated> expand(PolicySpec policy) {
    return forEachGenerated(
        policy,
        (rule, controllers) ->
            new Generated(
                rule,
                RuleSpec.read(rule.source().rewritten(RuleRewriter.rewrite(rule, controllers))),
                matcher -> new ControllerMatcher(matcher, controllers)));
  }

  /** Returns the generated rules as Kyverno shows them in a policy's {@code status.autogen}. */
  public static JsonNode status(PolicySpec policy) {
    List<JsonNode> rules =
        forEachGenerated(
            policy,
            (rule, controllers) -> {
              JsonNode tree = RuleRewriter.rewrite(rule, controllers.withKindsInFull());
              // Kyverno writes the bare form of a filter even where it is empty.
              return rule.match().form() == MatchBlock.Form.DIRECT
                  ? tree
                  : Json.with(
                      tree,
                      List.of(rule.match().source().key(), rule.match().direct().resources().key()),
                      Json.object());
            });
    return rules.isEmpty() ? Json.object() : Json.object().set("rules", Json.array().addAll(rules));
  }

  private static <T> List<T> forEachGenerated(
      PolicySpec policy, BiFunction<RuleSpec, ControllerGroup, T> generator) {
    List<RuleSpec> rules = policy.rules();
    // One rule that cannot be carried over switches the whole policy off, as in Kyverno.
    if (rules.stream().anyMatch(Autogen::preventsAutogen)
        || rules.stream().noneMatch(Autogen::namesWorkload)) {
      return List.of();
    }
    List<ControllerGroup> requested = ControllerGroup.requestedBy(policy.autogenControllers());
    List<T> generated = new ArrayList<>();
    for (RuleSpec rule : rules) {
      if (!looksGenerated(rule) && isAboutPods(rule) && canBeMoved(rule)) {
        for (ControllerGroup controllers : requested) {
          generated.add(generator.apply(rule, controllers));
        }
      }
    }
    return generated;
  }

  private static boolean preventsAutogen(RuleSpec rule) {
    if (rule.generation().isPresent() || usesJsonPatch(rule, 1)) {
      return true;
    }
    // Names, labels and annotations of a Pod say nothing about its controller's.
    return Stream.concat(rule.match().filters().stream(), rule.exclude().filters().stream())
        .anyMatch(
            filter ->
                filter.name().hasContent()
                    || !filter.names().isEmpty()
                    || filter.selector().isPresent()
                    || filter.annotations().isPresent()
                    || (filter.kinds().items().size() > 1 && namesPod(filter.kinds().items())));
  }

  private static boolean usesJsonPatch(RuleSpec rule, int loopsToEnter) {
    return rule.body() instanceof MutationSpec mutation
        && usesJsonPatch(mutation.patch(), loopsToEnter);
  }

  private static boolean usesJsonPatch(PatchSpec patch, int loopsToEnter) {
    return patch instanceof PatchSpec.ForEach loops
        ? loopsToEnter > 0
            && loops.entries().stream()
                .anyMatch(entry -> usesJsonPatch(entry.body(), loopsToEnter - 1))
        : patch instanceof PatchSpec.Operations;
  }

  private static boolean namesWorkload(RuleSpec rule) {
    return Stream.concat(rule.match().kinds().stream(), rule.exclude().kinds().stream())
        .anyMatch(
            kind -> kind.text().equals("Pod") || PodControllers.ofKind(kind.text()).isPresent());
  }

  private static boolean isAboutPods(RuleSpec rule) {
    List<Field> excluded = rule.exclude().kinds();
    return namesPod(rule.match().kinds()) && (excluded.isEmpty() || namesPod(excluded));
  }

  /** Returns whether what the rule does to a Pod can be done to a template instead. */
  private static boolean canBeMoved(RuleSpec rule) {
    return !rule.hasTargets()
        && !usesJsonPatch(rule, Integer.MAX_VALUE)
        && rule.check(ManifestsSpec.class).isEmpty()
        && rule.check(CheckSpec.AnyPattern.class)
            .map(any -> any.source().json().isArray())
            .orElse(true);
  }

  /** As in Kyverno, a subresource such as {@code Pod/exec} counts. */
  static boolean namesPod(List<Field> kinds) {
    return kinds.stream()
        .flatMap(kind -> KindSelector.parse(kind.text()).stream())
        .anyMatch(parsed -> parsed.kind().toString().equals("Pod"));
  }
}
