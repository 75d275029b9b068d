package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.binding.Params;
import dev.pratique.cel.internal.policy.model.MutatingAdmissionSpec;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** The body of a MutatingAdmissionPolicy: one result for each binding. Immutable. */
public final class MutatingAdmissionPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("");
  private static final Outcome.Single SKIP = Outcome.skip("match conditions aren't met");

  private final Params params;
  private final Conditions conditions;
  private final Mutations mutations;

  public MutatingAdmissionPolicy(MutatingAdmissionSpec spec, ExpressionCompiler base) {
    ExpressionCompiler compiler = base.withVariables(spec.common().variables());
    this.params = new Params(spec.paramKind(), spec.expressions());
    this.conditions = new Conditions(spec.common().matchConditions(), compiler.withoutNamespace());
    this.mutations = new Mutations(spec.mutations(), compiler, compiler, false);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return Binding.runEach(context, params, new Progress(context)::mutate);
  }

  /** The resource on its way from binding to binding. */
  private final class Progress {
    private final RuleContext context;
    private JsonNode current;

    Progress(RuleContext context) {
      this.context = context;
      this.current = context.resource();
    }

    Outcome mutate(List<JsonNode> allParams) {
      JsonNode mutated = current;
      boolean applied = allParams.isEmpty();
      Outcome skip = SKIP;
      List<CelException> ignored = new ArrayList<>();
      for (JsonNode value : allParams) {
        Run run = new Run(context, MessageStyle.KUBERNETES);
        run.setObject(mutated);
        run.setParams(value);
        try {
          Outcome unmatched = conditions.check(run, skip);
          if (unmatched == null) {
            applied = true;
            // The API server ignores each failing mutation on its own, and applies the others.
            mutated =
                context.rule().policy().failurePolicy() == FailurePolicy.IGNORE
                    ? mutations.apply(run, ignored::add)
                    : mutations.apply(run);
          } else {
            skip = unmatched;
          }
        } catch (CelException e) {
          return Outcome.error(e.getMessage());
        }
      }
      String cause = ignored.isEmpty() ? "" : ignored.get(0).getMessage();
      String note =
          cause.isEmpty()
              ? ""
              : "failurePolicy is Ignore, and a mutation could not be applied: " + cause;
      if (!Json.same(mutated, current)) {
        current = mutated;
        return Outcome.pass(note).withPatched(mutated);
      }
      if (cause.isEmpty()) {
        return applied ? PASS : skip;
      }
      // An error would take the changes of the policy's other bindings with it.
      return context.attachments(Binding.class).size() > 1
          ? Outcome.skip(note)
          : Outcome.error(cause);
    }
  }
}
