package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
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
    this.conditions = new Conditions(spec.common().matchConditions(), compiler);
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
      for (JsonNode value : allParams) {
        Run run = new Run(context, MessageStyle.KUBERNETES);
        run.setObject(mutated);
        run.setParams(value);
        try {
          Outcome unmatched = conditions.check(run, skip);
          if (unmatched == null) {
            applied = true;
            mutated = mutations.apply(run);
          } else {
            skip = unmatched;
          }
        } catch (CelException e) {
          return Outcome.error(e.getMessage());
        }
      }
      if (Json.same(mutated, current)) {
        return applied ? PASS : skip;
      }
      current = mutated;
      return PASS.withPatched(mutated);
    }
  }
}
