package dev.pratique.cel.internal.library.kyverno;

import dev.pratique.cel.internal.language.function.BuiltIn;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.language.function.Overloads;

/**
 * The {@code orValue} of the kinds of {@code policies.kyverno.io}. Kyverno made it a plain
 * function, so it takes any types, and an error in its argument counts even if the receiver has a
 * value.
 */
public final class KyvernoOrValue implements Library {
  @Override
  public void declare(String name, Overloads overloads) {
    if (name.equals("orValue")) {
      overloads.overridingMethod("dyn, dyn -> dyn", BuiltIn.EAGER_OR_VALUE);
    }
  }
}
