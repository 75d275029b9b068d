package dev.pratique.cli.command;

import dev.pratique.Limits;
import dev.pratique.cli.output.CommandException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * A flag for each limit: an error's {@code (limit: documentSize)} is {@code --limit-document-size}.
 */
final class LimitOptions {
  @Option(
      names = "--limit-document-size",
      paramLabel = "BYTES",
      description = "The size of one document.")
  private @Nullable Integer documentSize;

  @Option(
      names = "--limit-document-values",
      paramLabel = "N",
      description = "The keys and values of one document.")
  private @Nullable Integer documentValues;

  @Option(
      names = "--limit-depth",
      paramLabel = "N",
      description = "How deep lists, maps and expressions nest.")
  private @Nullable Integer depth;

  @Option(
      names = "--limit-alias-expansion",
      paramLabel = "N",
      description = "The values that the YAML aliases of one document stand for.")
  private @Nullable Integer aliasExpansion;

  @Option(names = "--limit-steps", paramLabel = "N", description = "The work of one rule.")
  private @Nullable Long steps;

  @Option(
      names = "--limit-output-size",
      paramLabel = "BYTES",
      description = "The new values that one rule builds.")
  private @Nullable Long outputSize;

  @Option(
      names = "--limit-timeout",
      paramLabel = "DURATION",
      description = "The time for one resource, such as 90s.")
  private @Nullable String timeout;

  Limits limits() {
    try {
      Limits limits = Limits.defaults();
      limits = documentSize == null ? limits : limits.withDocumentSize(documentSize);
      limits = documentValues == null ? limits : limits.withDocumentValues(documentValues);
      limits = depth == null ? limits : limits.withDepth(depth);
      limits = aliasExpansion == null ? limits : limits.withAliasExpansion(aliasExpansion);
      limits = steps == null ? limits : limits.withSteps(steps);
      limits = outputSize == null ? limits : limits.withOutputSize(outputSize);
      return timeout == null
          ? limits
          : limits.withTimeout(Durations.parse("--limit-timeout", timeout));
    } catch (IllegalArgumentException e) {
      throw new CommandException("--limit-...: " + e.getMessage());
    }
  }
}
