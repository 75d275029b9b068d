package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodReferences;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.TargetSpec;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.change.Target;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a MutatingPolicy does to the requested resource, and to stored ones. Immutable. */
public final class MutatingPolicy {
  private static final Outcome.Single PASS = Outcome.pass("success");
  private static final Outcome.Single SKIP = Outcome.skip("skip");

  private final Autogen autogen;
  private final Conditions conditions;
  private final Conditions targetConditions;
  private final Mutations mutations;
  private final AuditAnnotations annotations;
  private final @Nullable Targets targets;

  public MutatingPolicy(MutatingSpec spec, Autogen autogen, ExpressionCompiler base) {
    CommonSpec common = spec.common();
    ExpressionCompiler ownMetadata =
        autogen.redirecting(base, PodReferences.SPEC).withVariables(common.variables());
    ExpressionCompiler podMetadata =
        autogen.redirecting(ownMetadata, PodReferences.SPEC_LABELS_AND_ANNOTATIONS);
    TargetSpec targeted = spec.targets();
    this.autogen = autogen;
    this.conditions = new Conditions(common.matchConditions(), podMetadata);
    this.targetConditions = new Conditions(spec.targetConditions(), podMetadata);
    this.mutations =
        new Mutations(spec.mutations(), podMetadata, ownMetadata, spec.replacesAtomicFields());
    this.annotations = new AuditAnnotations(common.auditAnnotations(), podMetadata);
    this.targets = targeted == null ? null : new Targets(targeted, ownMetadata);
    if (spec.autogen().wantsNativePolicy()) {
      common.matchConditions().forEach(condition -> refuseVariables(condition.expression()));
    }
  }

  private static void refuseVariables(CelText condition) {
    for (References.Reference reference : References.free(condition.text())) {
      if (reference.path().get(0).equals("variables")) {
        condition.errorAt(
            reference.offset(),
            Code.FORBIDDEN_VARIABLE,
            "the `matchConditions` of a MutatingAdmissionPolicy cannot read `variables`",
            "write the expression out, or switch `autogen.mutatingAdmissionPolicy` off");
      }
    }
  }

  /** Changes the requested resource. */
  public Outcome mutateRequested(RuleContext context) {
    Run run = autogen.aim(new Run(context, MessageStyle.KYVERNO));
    try {
      Outcome unmatched = conditions.check(run, SKIP);
      if (unmatched != null) {
        return unmatched;
      }
      JsonNode mutated = mutations.apply(run);
      return annotations.addTo(
          Json.same(mutated, context.resource()) ? PASS : PASS.withPatched(mutated), run);
    } catch (CelException e) {
      return failed(e);
    }
  }

  /** Changes the targets or, if the policy names none, the resource that a scan is at. */
  public Outcome mutateStored(RuleContext context) {
    if (targets == null && !context.environment().options().isBackgroundScan()) {
      return Outcome.none();
    }
    Run trigger = autogen.aim(new Run(context, MessageStyle.KYVERNO));
    JsonNode stored = context.subject().request().resource();
    if (targets == null) {
      trigger.setObject(stored);
    }
    try {
      Outcome unmatched = conditions.check(trigger, SKIP);
      if (unmatched != null) {
        return unmatched;
      }
      if (targets == null) {
        return change(Target.of(stored, ""), trigger);
      }
      List<Outcome> outcomes = new ArrayList<>();
      for (Target target : targets.find(trigger)) {
        outcomes.add(change(target, new Run(context, MessageStyle.KYVERNO)));
      }
      return Outcome.all(outcomes);
    } catch (CelException | EvaluationException e) {
      return failed(e);
    }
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
      if (!targetConditions.hold(run)) {
        return SKIP;
      }
      JsonNode after = mutations.apply(run);
      return annotations.addTo(
          Json.equal(before, after)
              ? PASS
              : PASS.withChanges(List.of(target.changedTo(after, run.context().rule()))),
          run);
    } catch (CelException | EvaluationException e) {
      return failed(e);
    }
  }

  private static Outcome failed(RuntimeException cause) {
    return Outcome.error("failed to evaluate policy: " + cause.getMessage());
  }
}
