package dev.pratique.maven;

import dev.pratique.Limits;
import java.time.Duration;

/** The {@code <limits>} of a goal. Maven sets the fields; the others keep their defaults. */
@SuppressWarnings("FieldCanBeFinal")
public final class LimitSettings {
  private int documentSize = Limits.defaults().documentSize();
  private int documentValues = Limits.defaults().documentValues();
  private int depth = Limits.defaults().depth();
  private int aliasExpansion = Limits.defaults().aliasExpansion();
  private long steps = Limits.defaults().steps();
  private long outputSize = Limits.defaults().outputSize();

  /** In seconds. */
  private long timeout = Limits.defaults().timeout().toSeconds();

  Limits toLimits() {
    return Limits.defaults()
        .withDocumentSize(documentSize)
        .withDocumentValues(documentValues)
        .withDepth(depth)
        .withAliasExpansion(aliasExpansion)
        .withSteps(steps)
        .withOutputSize(outputSize)
        .withTimeout(Duration.ofSeconds(timeout));
  }
}
