package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import org.jspecify.annotations.Nullable;

/** What a rule, or one entry of its {@code foreach}, does to a resource. Immutable. */
interface RulePatch {
  /**
   * Returns the resource as changed, or else the same instance. Throws {@link EvaluationException}
   * with the rule's message.
   *
   * @param series that of the loop around this, whose resource may be changed in place
   */
  JsonNode apply(JsonNode resource, Scope scope, RuleContext context, @Nullable PatchSeries series);

  /** Returns the rule's outcome when nothing has changed. */
  Outcome unchanged();

  /** Compiles the {@code mutate} of a rule. */
  static RulePatch compile(RuleSpec rule, PatchSpec patch, ClassicToolchain toolchain) {
    return patch instanceof PatchSpec.ForEach loops
        ? new ForEachMutation(loops, !rule.hasTargets(), toolchain)
        : Patch.compile(patch, rule.source(), false, toolchain);
  }

  /** Returns the rule's outcome for a resource that it has changed. */
  static Outcome.Single changed(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    String namespace = Json.text(metadata, "namespace");
    String message = "mutated " + Json.text(resource, "kind") + "/" + Json.text(metadata, "name");
    return Outcome.pass(namespace.isEmpty() ? message : message + " in namespace " + namespace);
  }
}
