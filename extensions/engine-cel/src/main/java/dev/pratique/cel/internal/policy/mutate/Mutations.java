package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** A list of {@code mutations}; each sees the object as the one before left it. Immutable. */
final class Mutations {
  private record Mutation(boolean isJsonPatch, Expression expression) {}

  private final List<Mutation> mutations = new ArrayList<>();

  Mutations(Field spec, ExpressionCompiler forConfigurations, ExpressionCompiler forPatches) {
    for (Field each : spec.get("mutations").elements()) {
      Field type = each.get("patchType");
      boolean isJsonPatch = type.text().equals("JSONPatch");
      Field body = each.get(isJsonPatch ? "jsonPatch" : "applyConfiguration");
      Field other = each.get(isJsonPatch ? "applyConfiguration" : "jsonPatch");
      if (!isJsonPatch && !type.text().equals("ApplyConfiguration")) {
        type.error(
            Code.INVALID_VALUE,
            "`" + type.text() + "` is not a patch type",
            "use `ApplyConfiguration` or `JSONPatch`");
      } else if (other.isPresent()) {
        other.error(
            Code.CONFLICTING_FIELDS,
            "`" + other.key() + "` does not go with `patchType: " + type.text() + "`",
            "use `" + body.key() + "`, or change the type");
      } else {
        mutations.add(
            new Mutation(
                isJsonPatch,
                isJsonPatch
                    ? forPatches.compile(body.get("expression"), "list<object<JSONPatch>>")
                    : forConfigurations.compile(body.get("expression"), "object<Object>")));
      }
    }
    Field reinvocation = spec.get("reinvocationPolicy");
    if (!List.of("", "Never", "IfNeeded").contains(reinvocation.text())) {
      reinvocation.error(
          Code.INVALID_VALUE,
          "`" + reinvocation.text() + "` is not a reinvocation policy",
          "use `Never` or `IfNeeded`");
    }
  }

  /** Returns the run's object after all mutations; throws {@link CelException}. */
  JsonNode apply(Run run) {
    for (Mutation mutation : mutations) {
      Object value = mutation.expression.evaluate(run);
      run.setObject(mutation.isJsonPatch ? patched(value, run) : merged(value, run));
    }
    return run.object();
  }

  private static JsonNode merged(Object value, Run run) {
    if (!(value instanceof MapValue)) {
      throw new CelException(
          "an ApplyConfiguration must give an Object, but gave " + Values.typeName(value));
    }
    checkTypeNames(value, "Object", run.budget());
    JsonNode patch = Values.toJson(value, run.budget());
    return ApplyConfiguration.apply(
        run.object(), Json.with(Json.object(), run.templatePath(), patch), run.budget());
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
    JsonNode patched = run.object();
    for (JsonNode operation : Values.toJson(value, run.budget())) {
      try {
        patched =
            JsonPatch.of(Json.array().add(aimed(operation, run)))
                .apply(patched, JsonPatch.Dialect.API_SERVER, run.budget());
      } catch (EvaluationException e) {
        if (Json.text(operation, "op").equals("test")) {
          // A failed test is how a patch says that it does not apply.
          return run.object();
        }
        throw new CelException("JSON Patch: " + e.getMessage());
      }
    }
    return patched;
  }

  /**
   * Leads paths into a Pod's spec to a controller's template. Its metadata stay its own, as in
   * Kyverno.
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
