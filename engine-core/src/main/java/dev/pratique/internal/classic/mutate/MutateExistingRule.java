package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.classic.rule.ClassicBody;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ContextBinder;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.change.Target;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.patch.JsonDiff;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/**
 * A mutate rule with {@code targets}. It gives one result for each stored resource that they
 * select, and one error for each entry whose resources cannot be had.
 */
public final class MutateExistingRule implements ClassicBody {
  private record Entry(TargetSelector selector, ContextBinder context, Conditions preconditions) {}

  private final List<Entry> entries;
  private final RulePatch mutation;

  private MutateExistingRule(List<Entry> entries, RulePatch mutation) {
    this.entries = entries;
    this.mutation = mutation;
  }

  public static ClassicBody compile(
      RuleSpec rule, MutationSpec mutation, ClassicToolchain toolchain) {
    List<Entry> entries = new ArrayList<>();
    for (TargetSpec target : mutation.targets()) {
      entries.add(
          new Entry(
              new TargetSelector(target, toolchain),
              ContextEntries.compile(target.context(), toolchain),
              Conditions.compile(target.preconditions(), toolchain.templates())));
    }
    return new MutateExistingRule(entries, RulePatch.compile(rule, mutation.patch(), toolchain));
  }

  @Override
  public Outcome evaluate(ClassicContext context) {
    List<Outcome> outcomes = new ArrayList<>();
    for (Entry entry : entries) {
      try {
        for (Target target : entry.selector.find(context)) {
          outcomes.add(mutate(target, entry, context));
        }
      } catch (EvaluationException e) {
        outcomes.add(Outcome.error(e.getMessage()));
      }
    }
    return Outcome.all(outcomes);
  }

  private Outcome mutate(Target target, Entry entry, ClassicContext context) {
    JsonNode object = target.object();
    Trace trace = context.environment().trace();
    if (trace.isOn()) {
      JsonNode name = object.path("metadata").path("name");
      trace.step(Explanation.Kind.MATCH, "the target is %v %v", object.path("kind"), name);
    }
    Scope scope = entry.context.bind(context.scope().with("target", object), context);
    try {
      Conditions.Answer answer = entry.preconditions.evaluate(scope);
      if (!answer.holds()) {
        String why = answer.message();
        return Outcome.skip("preconditions not met" + (why.isEmpty() ? "" : "; " + why));
      }
    } catch (EvaluationException e) {
      return Outcome.error("failed to evaluate preconditions: " + e.getMessage());
    }
    try {
      JsonNode patched = mutation.apply(object, scope, context, null);
      if (Json.same(patched, object)) {
        return mutation.unchanged();
      }
      if (trace.isOn()) {
        JsonDiff.between(object, patched)
            .forEach(step -> trace.step(Explanation.Kind.PATCH, "the target gets %v", step));
      }
      return RulePatch.changed(patched)
          .withChanges(List.of(target.changedTo(patched, context.rule())));
    } catch (EvaluationException e) {
      return Outcome.error(e.getMessage());
    }
  }
}
