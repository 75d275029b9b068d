package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Interpolation;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code patchesJson6902}: a JSON Patch, written as a YAML text. */
final class OperationsPatch extends Patch {
  private static final String HELP =
      "write a list of operations, such as `- {op: add, path: /spec/paused, value: true}`";

  private final Interpolation variables;
  private final YamlTemplate operations;
  private final @Nullable JsonPatch fixed;

  private OperationsPatch(Interpolation variables, YamlTemplate operations) {
    this.variables = variables;
    this.operations = operations;
    JsonNode outline = operations.outline();
    this.fixed = YamlTemplate.isFixed(outline) ? read(outline) : null;
    if (fixed == null && !outline.isTextual()) {
      read(outline.isArray() ? withStandIns(outline) : outline);
    }
  }

  static RulePatch compile(Field text, Field document, boolean inLoop, ClassicToolchain toolchain) {
    Interpolation variables = toolchain.templates().compileInterpolation(text, document);
    List<String> pieces =
        variables.pieces().stream().map(piece -> piece.replace("\\$(", "$(")).toList();
    try {
      return new OperationsPatch(
          variables, YamlTemplate.parse(pieces, toolchain.settings().limits()));
    } catch (EvaluationException e) {
      String message = "`patchesJson6902` is no JSON Patch: " + e.getMessage();
      // Kyverno does not look into a foreach before it runs it.
      if (inLoop) {
        text.warning(Code.INVALID_VALUE, message, HELP);
      } else {
        text.error(Code.INVALID_VALUE, message, HELP);
      }
      return new Failing("failed to patch resource: failed to decode patches: " + e.getMessage());
    }
  }

  /** Leaves those operations to be checked that have no variables. */
  private static JsonNode withStandIns(JsonNode outline) {
    JsonNode standIn = Json.object().put("op", "test").put("path", "");
    ArrayNode checked = Json.array();
    outline.forEach(each -> checked.add(YamlTemplate.isFixed(each) ? each : standIn));
    return checked;
  }

  private static JsonPatch read(JsonNode operations) {
    return JsonPatch.of(operations.isNull() ? Json.array() : operations);
  }

  @Override
  List<JsonNode> substitute(Scope scope) {
    return variables.values(scope);
  }

  @Override
  JsonNode patch(
      JsonNode resource,
      List<JsonNode> values,
      Environment environment,
      @Nullable PatchSeries series) {
    Budget budget = environment.budget();
    JsonPatch patch = fixed;
    if (patch == null) {
      try {
        patch = read(operations.fill(values, budget));
      } catch (EvaluationException e) {
        throw new EvaluationException("failed to decode patches: " + e.getMessage());
      }
    }
    if (series != null) {
      return patch.applyTo(series.draft(resource, budget));
    }
    JsonNode patched = patch.apply(resource, JsonPatch.Dialect.KYVERNO, budget);
    return Json.equal(resource, patched) ? resource : patched;
  }
}
