package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.change.Target;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a MutatingPolicy does to the requested resource, and to stored ones. Immutable. */
public final class MutatingPolicy {
  private static final Outcome.Single PASS = Outcome.pass("success");
  private static final Outcome SKIP = Outcome.skip("skip");

  private final Autogen autogen;
  private final Conditions conditions;
  private final Mutations mutations;
  private final @Nullable Targets targets;

  public MutatingPolicy(Field spec, Autogen autogen, CelEnvironment names) {
    // As in Kyverno, variables and JSON patches are about a controller's own metadata.
    ExpressionCompiler ownMetadata =
        autogen
            .redirecting(new ExpressionCompiler(names), "spec")
            .withVariables(spec.get("variables"));
    ExpressionCompiler podMetadata =
        autogen.redirecting(ownMetadata, "spec", "metadata.labels", "metadata.annotations");
    Field targeted = spec.get("targetMatchConstraints");
    this.autogen = autogen;
    this.conditions = Conditions.of(spec, podMetadata);
    this.mutations = new Mutations(spec, podMetadata, ownMetadata);
    this.targets = targeted.hasContent() ? new Targets(targeted, ownMetadata) : null;
  }

  /** Returns the body that changes the requested resource. */
  public RuleBody atAdmission() {
    return context -> {
      Run run = autogen.aim(new Run(context, MessageStyle.KUBERNETES));
      try {
        if (!conditions.hold(run)) {
          return SKIP;
        }
        JsonNode mutated = mutations.apply(run);
        return Json.same(mutated, context.resource()) ? PASS : PASS.withPatched(mutated);
      } catch (CelException e) {
        return failed(e);
      }
    };
  }

  /**
   * Returns the body that changes the targets or, if there are none, the resource that a scan is
   * at.
   */
  public RuleBody onStored() {
    return context -> {
      if (targets == null && !context.environment().options().isBackgroundScan()) {
        return Outcome.none();
      }
      Run trigger = autogen.aim(new Run(context, MessageStyle.KUBERNETES));
      try {
        if (targets == null) {
          JsonNode stored = context.subject().request().resource();
          trigger.setObject(stored);
          return conditions.hold(trigger) ? change(Target.of(stored, ""), trigger) : SKIP;
        }
        if (!conditions.hold(trigger)) {
          return SKIP;
        }
        List<Outcome> outcomes = new ArrayList<>();
        for (Target target : targets.find(trigger)) {
          outcomes.add(change(target, new Run(context, MessageStyle.KUBERNETES)));
        }
        return Outcome.all(outcomes);
      } catch (CelException | EvaluationException e) {
        return failed(e);
      }
    };
  }

  private Outcome change(Target target, Run run) {
    JsonNode before = target.object();
    run.setObject(before);
    run.trace()
        .step(
            Explanation.Kind.MATCH,
            "the target is %v %v",
            before.path("kind"),
            before.path("metadata").path("name"));
    run.trace().noteValue(before);
    try {
      JsonNode after = mutations.apply(run);
      return Json.equal(before, after)
          ? PASS
          : PASS.withChanges(List.of(target.changedTo(after, run.context().rule())));
    } catch (CelException | EvaluationException e) {
      return failed(e);
    }
  }

  private static Outcome failed(RuntimeException cause) {
    return Outcome.error("failed to evaluate policy: " + cause.getMessage());
  }
}
