package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.policy.model.Mutation;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.patch.FailedTestException;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A list of {@code mutations}; each sees the object as the one before left it. Immutable. */
final class Mutations {
  private record Step(boolean isJsonPatch, Expression expression) {}

  private final List<Step> steps = new ArrayList<>();
  private final boolean replacesAtomicFields;

  Mutations(
      List<Mutation> written,
      ExpressionCompiler forConfigurations,
      ExpressionCompiler forPatches,
      boolean replacesAtomicFields) {
    this.replacesAtomicFields = replacesAtomicFields;
    for (Mutation each : written) {
      steps.add(
          new Step(
              each.isJsonPatch(),
              each.isJsonPatch()
                  ? forPatches.compile(each.expression(), "list<object<JSONPatch>>")
                  : forConfigurations.compile(each.expression(), "object<Object>")));
    }
  }

  /** Returns the run's object after all mutations; throws {@link CelException}. */
  JsonNode apply(Run run) {
    return apply(
        run,
        error -> {
          throw error;
        });
  }

  /** Does the same, but goes on with the next mutation if the handler of an error returns. */
  JsonNode apply(Run run, Consumer<CelException> onError) {
    for (Step mutation : steps) {
      try {
        Object value = mutation.expression.evaluate(run);
        run.setObject(
            defaulted(mutation.isJsonPatch ? patched(value, run) : merged(value, run), run));
      } catch (CelException e) {
        onError.accept(e);
      }
    }
    return run.object();
  }

  /** The API server fills in defaults after its own mutations, but not within a webhook's call. */
  private static JsonNode defaulted(JsonNode mutated, Run run) {
    if (run.style() != MessageStyle.KUBERNETES || Json.same(mutated, run.object())) {
      return mutated;
    }
    return run.context()
        .environment()
        .options()
        .serverDefaults()
        .map(defaults -> defaults.apply(mutated))
        .orElse(mutated);
  }

  private JsonNode merged(Object value, Run run) {
    if (!(value instanceof MapValue)) {
      throw new CelException(
          "an ApplyConfiguration must give an Object, but gave " + Values.typeName(value));
    }
    checkTypeNames(value, "Object", run.budget());
    JsonNode patch = Values.toJson(value, run.budget());
    Growth.charge(patch, 0, run.budget());
    return ApplyConfiguration.apply(
        run.object(),
        Json.with(Json.object(), run.templatePath(), patch),
        replacesAtomicFields,
        run.budget());
  }

  private static void checkTypeNames(Object value, String expected, Budget budget) {
    budget.spend(1);
    if (value instanceof ListValue list) {
      for (Object element : list) {
        checkTypeNames(element, expected, budget);
      }
    } else if (value instanceof MapValue object && object.typeName().startsWith("Object")) {
      if (!object.typeName().equals(expected)) {
        throw new CelException(
            "type mismatch: unexpected type name \"%s\", expected \"%s\", which matches field name path from root Object type"
                .formatted(object.typeName(), expected));
      }
      for (Object field : object.keys()) {
        checkTypeNames(object.get(field), expected + "." + field, budget);
      }
    }
  }

  private static JsonNode patched(Object value, Run run) {
    if (!(value instanceof ListValue)) {
      throw new CelException("a JSONPatch must give a list, but gave " + Values.typeName(value));
    }
    ArrayNode operations = Json.array();
    for (JsonNode operation : Values.toJson(value, run.budget())) {
      Growth.charge(operation.path("value"), 0, run.budget());
      operations.add(aimed(operation, run));
    }
    try {
      return JsonPatch.of(operations)
          .apply(run.object(), JsonPatch.Dialect.API_SERVER, run.budget());
    } catch (FailedTestException e) {
      // A failed test is how a patch says that it does not apply.
      return run.object();
    } catch (EvaluationException e) {
      throw new CelException("JSON Patch: " + e.getMessage());
    }
  }

  /**
   * Moves a path below {@code /spec} into a controller's template. As in Kyverno, one below {@code
   * /metadata} stays on the controller.
   */
  private static JsonNode aimed(JsonNode operation, Run run) {
    if (run.templatePath().isEmpty()) {
      return operation;
    }
    ObjectNode aimed = Json.shallowCopy(operation);
    for (String field : List.of("path", "from")) {
      String pointer = Json.text(operation, field);
      if (pointer.equals("/spec") || pointer.startsWith("/spec/")) {
        aimed.put(field, "/" + String.join("/", run.templatePath()) + pointer);
      }
    }
    return aimed;
  }
}
