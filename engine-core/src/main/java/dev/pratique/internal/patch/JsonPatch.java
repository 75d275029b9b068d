package dev.pratique.internal.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** An RFC 6902 JSON Patch, ready to apply. Immutable. */
public final class JsonPatch {
  /**
   * Whose reading of the RFC applies. Both take negative indices, which count from the end, and let
   * {@code test} compare a missing field with null.
   */
  public enum Dialect {
    /** Removing what is missing does nothing, and {@code add} creates missing parents. */
    KYVERNO,
    /**
     * Parents have to exist, and so has whatever is removed. As in kube-apiserver, {@code replace}
     * and {@code copy} take a missing field of a map for null.
     */
    API_SERVER
  }

  private record Operation(String name, Pointer path, Pointer from, JsonNode value) {}

  private final List<Operation> operations;

  private JsonPatch(List<Operation> operations) {
    this.operations = operations;
  }

  /** Reads a list of operations; throws {@link EvaluationException} if it is malformed. */
  public static JsonPatch of(JsonNode operations) {
    if (!operations.isArray()) {
      throw new EvaluationException("a JSON Patch has to be a list of operations");
    }
    List<Operation> parsed = new ArrayList<>(operations.size());
    for (JsonNode operation : operations) {
      parsed.add(parse(operation, parsed.size() + 1));
    }
    return new JsonPatch(parsed);
  }

  private static Operation parse(JsonNode operation, int number) {
    String name = Json.text(operation, "op");
    boolean hasSource =
        switch (name) {
          case "move", "copy" -> true;
          case "add", "replace", "remove", "test" -> false;
          default ->
              throw invalid(number, "`op` has to be add, remove, replace, move, copy or test");
        };
    JsonNode value = operation.get("value");
    if (value == null && (name.equals("add") || name.equals("replace"))) {
      throw invalid(number, "`" + name + "` needs a `value`");
    }
    Pointer path = pointer(operation, "path", number);
    return new Operation(
        name,
        path,
        hasSource ? pointer(operation, "from", number) : path,
        value == null ? NullNode.getInstance() : value);
  }

  private static Pointer pointer(JsonNode operation, String field, int number) {
    String text = operation.path(field).textValue();
    if (text == null || !Pointer.isValid(text)) {
      throw invalid(number, "`" + field + "` has to be a text that begins with `/`");
    }
    return Pointer.parse(text);
  }

  private static EvaluationException invalid(int number, String problem) {
    return new EvaluationException("invalid operation " + number + ": " + problem);
  }

  /**
   * Returns the patched document, which shares all that the patch leaves alone. Throws {@link
   * EvaluationException} if an operation does not apply.
   */
  public JsonNode apply(JsonNode document, Dialect dialect, Budget budget) {
    return applyTo(new Draft(document, dialect, budget));
  }

  /** Applies the patch after those that a draft has seen, and returns the document so far. */
  public JsonNode applyTo(Draft draft) {
    for (Operation operation : operations) {
      switch (operation.name) {
        case "add" -> draft.add(operation.path, operation.value);
        case "remove" -> draft.remove(operation.path);
        case "replace" -> draft.replace(operation.path, operation.value);
        case "move" -> draft.move(operation.from, operation.path);
        case "copy" -> draft.copy(operation.from, operation.path);
        default -> draft.test(operation.path, operation.value);
      }
    }
    return draft.endPatch();
  }
}
