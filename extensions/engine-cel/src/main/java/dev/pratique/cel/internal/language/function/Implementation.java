package dev.pratique.cel.internal.language.function;

/**
 * The body of an overload. A call with constant arguments is made once, at compile time, unless it
 * asks for {@link Call#host}.
 */
@FunctionalInterface
public interface Implementation {
  /**
   * Returns a CEL value, as {@link dev.pratique.cel.internal.language.value.Values} lists them.
   *
   * @throws dev.pratique.cel.internal.language.value.CelException for an error that the expression
   *     sees
   */
  Object apply(Call call);

  /**
   * Marks a function of strings, such as {@code format}, that may put its arguments into its result
   * unchanged.
   */
  record JoiningText(Implementation function) implements Implementation {
    @Override
    public Object apply(Call call) {
      return function.apply(call);
    }
  }

  /** Marks a function whose result others can write to, whatever its arguments are. */
  record GivingForeignText(Implementation function) implements Implementation {
    @Override
    public Object apply(Call call) {
      return function.apply(call);
    }
  }
}
