package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.PatchSpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A single patch of either kind: its variables are substituted, then it is applied. */
abstract class Patch implements RulePatch {
  private static final Outcome UNCHANGED = Outcome.skip("no patches applied");

  /**
   * Compiles the patch of a {@code mutate} or of an entry of its {@code foreach}.
   *
   * @param document where references, and the paths in errors, start
   */
  static RulePatch compile(
      PatchSpec patch, Field document, boolean inLoop, ClassicToolchain toolchain) {
    if (patch instanceof PatchSpec.Merge) {
      return new MergePatch(patch.source(), document, toolchain);
    }
    if (patch instanceof PatchSpec.Operations) {
      return OperationsPatch.compile(patch.source(), document, inLoop, toolchain);
    }
    String help = "add `patchStrategicMerge`, `patchesJson6902` or `foreach`";
    patch
        .source()
        .warning(Code.MISSING_FIELD, "there is no patch, which is an error when reached", help);
    return new Failing("empty mutate rule");
  }

  static EvaluationException substitutionFailed(EvaluationException cause) {
    return new EvaluationException("variable substitution failed: " + cause.getMessage());
  }

  abstract List<JsonNode> substitute(Scope scope);

  abstract JsonNode patch(
      JsonNode resource,
      List<JsonNode> values,
      Environment environment,
      @Nullable PatchSeries series);

  @Override
  public final JsonNode apply(
      JsonNode resource, Scope scope, RuleContext context, @Nullable PatchSeries series) {
    List<JsonNode> values;
    try {
      values = substitute(scope);
    } catch (EvaluationException e) {
      throw substitutionFailed(e);
    }
    boolean hadKind = !Json.text(resource, "kind").isEmpty();
    JsonNode patched;
    try {
      patched = patch(resource, values, scope.environment(), series);
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to patch resource: " + e.getMessage());
    }
    if ((hadKind || !Json.same(patched, resource)) && Json.text(patched, "kind").isEmpty()) {
      throw new EvaluationException(
          "failed to unmarshal patched resource: Object 'Kind' is missing");
    }
    return patched;
  }

  @Override
  public final Outcome unchanged() {
    return UNCHANGED;
  }

  /** A patch that is wrong whatever the resource, in a policy that Kyverno accepts all the same. */
  record Failing(String message) implements RulePatch {
    @Override
    public JsonNode apply(
        JsonNode resource, Scope scope, RuleContext context, @Nullable PatchSeries series) {
      throw new EvaluationException(message);
    }

    @Override
    public Outcome unchanged() {
      return UNCHANGED;
    }
  }
}
