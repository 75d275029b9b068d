package dev.pratique.cel.internal.language.function;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import dev.cel.common.values.CelByteString;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Growth;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The arguments of one call, which have the types of the overload. A receiver is argument 0. */
public final class Call {
  /** What only the node that makes the call knows. */
  public interface Caller {
    EvaluationInputs inputs();

    List<TextPiece> piecesOf(int argument);
  }

  private final Object[] arguments;
  private final Budget budget;
  private final Caller caller;

  public Call(Object[] arguments, Budget budget, Caller caller) {
    this.arguments = arguments;
    this.budget = budget;
    this.caller = caller;
  }

  public int count() {
    return arguments.length;
  }

  public Object get(int index) {
    return arguments[index];
  }

  public <T> T get(int index, Class<T> type) {
    return type.cast(arguments[index]);
  }

  public String string(int index) {
    return (String) arguments[index];
  }

  public long integer(int index) {
    return (Long) arguments[index];
  }

  public double number(int index) {
    return ((Number) arguments[index]).doubleValue();
  }

  public byte[] bytes(int index) {
    return ((CelByteString) arguments[index]).toByteArray();
  }

  public ListValue list(int index) {
    return (ListValue) arguments[index];
  }

  public MapValue map(int index) {
    return (MapValue) arguments[index];
  }

  public Optional<?> optional(int index) {
    return (Optional<?>) arguments[index];
  }

  public OffsetDateTime timestamp(int index) {
    return (OffsetDateTime) arguments[index];
  }

  /** Returns any argument as JSON. */
  public JsonNode json(int index) {
    return Values.toJson(arguments[index], budget);
  }

  /**
   * Returns an argument as JSON that is about to be written out. A value can hold one subtree many
   * times at no cost, so this charges for each use.
   */
  public JsonNode jsonToWrite(int index) {
    JsonNode json = json(index);
    Growth.charge(json, 0, budget);
    return json;
  }

  /** Returns an argument of type {@code regex}; a constant one was compiled with the expression. */
  public Pattern regex(int index) {
    return arguments[index] instanceof Pattern pattern
        ? pattern
        : Patterns.compile(string(index), budget);
  }

  /** Returns a string argument in the parts that it was joined from. */
  public List<TextPiece> pieces(int index) {
    return caller.piecesOf(index);
  }

  /** Returns the budget. The caller has charged for one pass over each argument already. */
  public Budget budget() {
    return budget;
  }

  /** Charges for a string that the function has built, and returns it. */
  public String built(String text) {
    budget.grow(text.length());
    return text;
  }

  /** Charges for a list that the function has built, and returns it as a value. */
  public ListValue built(Collection<?> elements) {
    budget.grow(8L * elements.size());
    return ListValue.copyOf(elements);
  }

  /** Has the call made at each evaluation, even if its arguments are constants. */
  public void preventFolding() {
    requireNonNull(caller.inputs());
  }

  /** Returns what the policy knows of this evaluation. Asking for it prevents folding. */
  public EvaluationInputs host() {
    return caller.inputs();
  }
}
