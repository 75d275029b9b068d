package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.binding.Binding;
import dev.pratique.cel.internal.policy.binding.ParamKind;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.Environments;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a MutatingAdmissionPolicy: one result for each binding. Immutable. */
public final class MutatingAdmissionPolicy implements RuleBody {
  private static final Outcome.Single PASS = Outcome.pass("");
  private static final Outcome SKIP = Outcome.skip("match conditions aren't met");

  private final @Nullable ParamKind paramKind;
  private final Conditions conditions;
  private final Mutations mutations;

  public MutatingAdmissionPolicy(Field spec) {
    ExpressionCompiler expressions =
        new ExpressionCompiler(Environments.KUBERNETES).withVariables(spec.get("variables"));
    this.paramKind = ParamKind.of(spec);
    this.conditions = Conditions.of(spec, expressions);
    this.mutations = new Mutations(spec, expressions, expressions);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    return Binding.runEach(context, paramKind, new Progress(context)::mutate);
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
      for (JsonNode params : allParams) {
        Run run = new Run(context, MessageStyle.KUBERNETES);
        run.setObject(mutated);
        run.setParams(params);
        try {
          if (conditions.hold(run)) {
            applied = true;
            mutated = mutations.apply(run);
          }
        } catch (CelException e) {
          return Outcome.error(e.getMessage());
        }
      }
      if (Json.same(mutated, current)) {
        return applied ? PASS : SKIP;
      }
      current = mutated;
      return PASS.withPatched(mutated);
    }
  }
}
