package dev.pratique.cel.internal.library;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.function.Library;
import dev.pratique.cel.internal.library.kubernetes.KubernetesLibrary;
import dev.pratique.cel.internal.library.kyverno.KyvernoLibrary;
import java.util.List;

/** Lists the libraries that need no data source. */
public final class Libraries {
  /** The language with these libraries, and no variables. */
  public static final CelEnvironment STANDARD = CelEnvironment.of(standard());

  /** The part of it that the API server has. */
  public static final CelEnvironment OF_API_SERVER =
      CelEnvironment.of(
          standard().stream()
              .filter(library -> !(library instanceof KyvernoLibrary || library instanceof Maths))
              .map(Libraries::withoutKyvernosExtensions)
              .toList());

  private Libraries() {}

  private static Library withoutKyvernosExtensions(Library library) {
    return library instanceof KubernetesLibrary
        ? library
        : (name, overloads) -> {
          if (!name.startsWith("base64.")
              && !name.startsWith("regex.")
              && !(library instanceof Strings && name.equals("reverse"))) {
            library.declare(name, overloads);
          }
        };
  }

  private static List<Library> standard() {
    return List.of(
        new OperatorSignatures(),
        new Conversions(),
        new Times(),
        new Optionals(),
        new Strings(),
        new RegularExpressions(),
        new Lists(),
        new Maths(),
        new KubernetesLibrary(),
        new KyvernoLibrary());
  }
}
