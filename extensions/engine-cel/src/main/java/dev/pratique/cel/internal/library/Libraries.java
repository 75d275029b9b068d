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

  private Libraries() {}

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
