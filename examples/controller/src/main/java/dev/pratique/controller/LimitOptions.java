package dev.pratique.controller;

import dev.pratique.Limits;
import java.time.Duration;
import picocli.CommandLine.Option;

/** A flag for each of the engine's {@link Limits}. */
final class LimitOptions {
  private static final Limits DEFAULTS = Limits.defaults();

  @Option(
      names = "--max-document-size",
      paramLabel = "BYTES",
      description = "The largest policy or review.")
  int documentSize = DEFAULTS.documentSize();

  @Option(
      names = "--max-document-values",
      paramLabel = "N",
      description = "The keys and values of one policy or review.")
  int documentValues = DEFAULTS.documentValues();

  @Option(
      names = "--max-depth",
      paramLabel = "N",
      description = "How deep lists, maps and expressions may nest.")
  int depth = DEFAULTS.depth();

  @Option(
      names = "--max-alias-expansion",
      paramLabel = "N",
      description = "The values that the YAML aliases of one document may stand for.")
  int aliasExpansion = DEFAULTS.aliasExpansion();

  @Option(
      names = "--max-steps",
      paramLabel = "N",
      description = "The steps that one rule may take.")
  long steps = DEFAULTS.steps();

  @Option(
      names = "--max-output-size",
      paramLabel = "BYTES",
      description = "The new values that one rule may build.")
  long outputSize = DEFAULTS.outputSize();

  @Option(
      names = "--timeout-seconds",
      paramLabel = "N",
      description = "How long an evaluation in the background may take.")
  long timeoutSeconds = DEFAULTS.timeout().toSeconds();

  Limits toLimits() {
    return DEFAULTS
        .withDocumentSize(documentSize)
        .withDocumentValues(documentValues)
        .withDepth(depth)
        .withAliasExpansion(aliasExpansion)
        .withSteps(steps)
        .withOutputSize(outputSize)
        .withTimeout(Duration.ofSeconds(timeoutSeconds));
  }
}
