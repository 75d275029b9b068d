package dev.pratique.internal.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.rule.RuleBody;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.rule.Toolchain;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.value.Json;

/** A rule that changes the requested resource. It passes if it did, and else is skipped. */
public final class MutateRule implements RuleBody {
  private final Mutation mutation;

  private MutateRule(Mutation mutation) {
    this.mutation = mutation;
  }

  public static RuleBody compile(Field rule, Toolchain toolchain) {
    return new MutateRule(Mutation.compile(rule, toolchain));
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    JsonNode resource = context.resource();
    JsonNode patched = mutation.apply(resource, context.scope(), context);
    return Json.same(patched, resource)
        ? mutation.unchanged()
        : Mutation.changed(patched).withPatched(patched);
  }
}
